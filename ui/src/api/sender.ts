/** Sends each value at once, outside the queue. Of those that wait, only the last is sent. */
export class LatestSender<T extends object> {
  #next: T | null = null;
  #sending: Promise<void> | null = null;

  /** `call` deals with its own failures. */
  constructor(private readonly call: (value: T) => Promise<unknown>) {}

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
      await this.call(value);
    }
    this.#sending = null;
  }
}
