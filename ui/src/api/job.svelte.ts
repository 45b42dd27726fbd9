import { failureOf, type Backend } from './backend';
import type { Progress } from './types';

let jobsStarted = 0;

/** A long call that reports its progress and can be cancelled. */
export class Job {
  id = $state<string | null>(null);
  progress = $state.raw<Progress | null>(null);
  cancelling = $state(false);
  readonly running = $derived(this.id !== null);

  constructor(private readonly backend: Backend) {
    backend.notices.on('progress', ({ job, progress }) => {
      if (job === this.id) this.progress = progress;
    });
  }

  /** Null where the job was cancelled. */
  async run<T>(call: (job: string) => Promise<T>): Promise<T | null> {
    const id = (this.id = `${Date.now()}-${++jobsStarted}`);
    this.cancelling = false;
    try {
      return await call(id);
    } catch (thrown) {
      if (failureOf(thrown).code === 'cancelled') return null;
      throw thrown;
    } finally {
      // A job that was cancelled may end after the next has begun.
      if (this.id === id) {
        this.id = this.progress = null;
        this.cancelling = false;
      }
    }
  }

  async cancel(): Promise<void> {
    if (this.id === null) return;
    this.cancelling = true;
    await this.backend.call('cancel', { job: this.id });
  }
}
