import { Fetched } from '../api/fetched.svelte';
import type { Backup, Failure } from '../api/types';
import { fileName } from '../shell/wording';
import type { Workspace } from '../shell/workspace.svelte';
import { projectName } from './grouping';

/** This computer's backups, and whether the last attempt at one worked. */
export class BackupsState {
  readonly list: Fetched<Backup[]>;
  /** Stays until a backup succeeds. */
  problem = $state.raw<Failure | null>(null);
  /** What is under way, in words. */
  working = $state<string | null>(null);
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.list = new Fetched(() => workspace.backend.call('backups', {}));
  }

  show(): void {
    this.#workspace.show('backups');
    void this.list.load();
  }

  hear(problem: Failure | null): void {
    // A problem that lasts gets one banner, and then only its mark in the status line.
    if (problem && !this.problem) this.#workspace.status.fail(problem);
    this.problem = problem;
    if (this.#workspace.screen === 'backups') void this.list.load();
  }

  async backUp(): Promise<void> {
    const { backend, status } = this.#workspace;
    await this.#work('Backing up…', () => backend.call('back_up', {}));
    status.failure = null;
    status.say('Backed up.');
  }

  async restore({ file, project }: Backup): Promise<void> {
    const workspace = this.#workspace;
    const { backend } = workspace;
    const file_name = `${projectName(project)} restored.clausa`;
    const path = await backend.pick({ pick: 'join', file_name });
    if (path === null) return;
    await workspace.bookmarker.settled();
    await this.#work('Restoring…', () =>
      workspace.open(backend.call('restore_backup', { backup: file, path })),
    );
    workspace.status.say(`Restored as ${fileName(workspace.project?.path ?? path)}.`);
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
