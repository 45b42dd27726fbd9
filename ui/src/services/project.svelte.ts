import type { ProjectView, Scheme } from '../api/types';
import type { Uses } from './context';

/** The open project's name, scheme and counts, as they were last read. */
export class OpenProject {
  /** Null while no project is open. */
  view = $state.raw<ProjectView | null>(null);
  /** The path of the sample project, while its tour is on. */
  touring = $state<string | null>(null);

  constructor(private readonly services: Uses<'backend' | 'status' | 'navigation'>) {}

  get scheme(): Scheme {
    if (!this.view) throw new Error('No project is open.');
    return this.view.scheme;
  }

  endTour(): void {
    this.touring = null;
  }

  async refresh(): Promise<ProjectView> {
    return (this.view = await this.services.backend.call('project', {}));
  }

  /** Shows what others wrote. It never throws, since that would drop the keys in the queue. */
  async readAgain(): Promise<void> {
    const { status, navigation } = this.services;
    const versions = this.view?.guidelines.length ?? 0;
    try {
      await this.refresh();
      await navigation.screen.refresh?.();
    } catch (thrown) {
      status.fail(thrown);
    }
    if ((this.view?.guidelines.length ?? 0) > versions) {
      status.show('There is a new version of the guidelines.');
    }
  }
}
