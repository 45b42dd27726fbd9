import { failureOf } from './backend';

/** A read that is not queued. The old value stays on screen until the new one has come. */
export class Fetched<T> {
  value = $state.raw<T | undefined>();
  failure = $state<string | null>(null);
  #generation = 0;

  constructor(private readonly fetch: () => Promise<T>) {}

  async load(): Promise<void> {
    const generation = ++this.#generation;
    try {
      const value = await this.fetch();
      if (generation === this.#generation) [this.value, this.failure] = [value, null];
    } catch (thrown) {
      if (generation === this.#generation) this.failure = failureOf(thrown).message;
    }
  }
}
