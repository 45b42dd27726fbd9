import { failureOf } from '../api/backend';
import type { Failure } from '../api/types';

/** A call to the hub. It runs outside the action queue, since no key may wait for a network. */
export class Attempt {
  running = $state(false);
  failure = $state.raw<Failure | null>(null);

  run(work: () => Promise<unknown>): void {
    if (this.running) return;
    this.running = true;
    this.failure = null;
    work()
      .catch((thrown: unknown) => (this.failure = failureOf(thrown)))
      .finally(() => (this.running = false));
  }
}
