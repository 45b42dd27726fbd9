import { Fetched } from '../api/fetched.svelte';
import type { Backup, Failure } from '../api/types';
import { fileName } from '../parts/wording';
import type { Uses } from '../services/context';
import type { Session } from '../start/session.svelte';
import { projectName } from './grouping';

/** This computer's backups, and whether the last attempt at one worked. */
export class BackupsState {
  readonly list: Fetched<Backup[]>;
  /** Stays until a backup succeeds. */
  problem = $state.raw<Failure | null>(null);
  /** What is under way, in words. */
  working = $state<string | null>(null);

  constructor(
    private readonly services: Uses<'backend' | 'status' | 'navigation' | 'project'> & {
      session: Session;
    },
  ) {
    const { backend, status, navigation } = services;
    this.list = new Fetched(() => backend.call('backups', {}));
    backend.notices.on('backup', ({ problem }) => {
      // A problem that lasts gets one banner, and then only its mark in the status line.
      if (problem && !this.problem) status.fail(problem);
      this.problem = problem;
      if (navigation.screen.name === 'backups') void this.list.load();
    });
  }

  /** The open project's path. */
  get path(): string | undefined {
    return this.services.project.view?.path;
  }

  show(): void {
    this.services.navigation.show({ name: 'backups', scope: this.path ? 'form' : 'start' });
    void this.list.load();
  }

  async backUp(): Promise<void> {
    const { backend, status } = this.services;
    await this.#work('Backing up…', () => backend.call('back_up', {}));
    status.failure = null;
    status.show('Backed up.');
  }

  async restore({ file, project }: Backup): Promise<void> {
    const { backend, status, session } = this.services;
    const file_name = `${projectName(project)} restored.clausa`;
    const path = await backend.pick({ pick: 'join', file_name });
    if (path === null) return;
    await this.#work('Restoring…', () =>
      session.open(() => backend.call('restore_backup', { backup: file, path })),
    );
    status.show(`Restored as ${fileName(this.path ?? path)}.`);
  }

  async #work(what: string, work: () => Promise<unknown>): Promise<void> {
    this.working = what;
    try {
      await work();
    } finally {
      this.working = null;
    }
  }
}
