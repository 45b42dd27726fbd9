import { Job } from '../api/job.svelte';
import type { InputSnapshot } from '../keys/command';
import { ActiveClock } from './clock';
import type { Uses } from './context';
import { SerialQueue } from './queue.svelte';

/** The one queue that every key and click goes through. */
export class Actions {
  readonly clock = new ActiveClock();
  readonly queue = new SerialQueue((thrown, dropped) => this.#recover(thrown, dropped));
  /** The job that blocks the window until it ends or is cancelled, such as an import. */
  readonly job: Job;

  constructor(private readonly services: Uses<'backend' | 'status' | 'navigation'>) {
    this.job = new Job(services.backend);
  }

  snapshot(): InputSnapshot {
    const { onScreen = null } = this.services.navigation.screen;
    return { onScreen, activeMs: this.clock.touch() };
  }

  /** Queues a key's or a click's work, with what is on screen now. */
  act(work: (snapshot: InputSnapshot) => unknown): void {
    const snapshot = this.snapshot();
    this.queue.push(() => {
      this.services.status.show('');
      return work(snapshot);
    });
  }

  /** Queues a click's work, unless other work is under way: it may be the same, asked for again. */
  submit(work: () => unknown): void {
    if (!this.queue.busy) this.act(work);
  }

  async #recover(thrown: unknown, dropped: number): Promise<void> {
    const { status, navigation } = this.services;
    status.fail(thrown, dropped);
    await navigation.screen.recover?.();
    status.fail(thrown, this.queue.waiting);
  }
}
