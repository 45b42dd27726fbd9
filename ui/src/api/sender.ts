/** Sends each value at once, beside the queue. Of those that come meanwhile, only the last is sent. */
export class LatestSender<T extends object> {
  readonly #call: (value: T) => Promise<unknown>;
  #next: T | null = null;
  #sending: Promise<void> | null = null;

  /** `call` deals with its own failures. */
  constructor(call: (value: T) => Promise<unknown>) {
    this.#call = call;
  }

  send(value: T): void {
    this.#next = value;
    this.#sending ??= this.#drain();
  }

  async settled(): Promise<void> {
    await this.#sending;
  }

  async #drain(): Promise<void> {
    while (this.#next) {
      const value = this.#next;
      this.#next = null;
      await this.#call(value);
    }
    this.#sending = null;
  }
}
