type Task = () => unknown;

/** Runs tasks one at a time, in order. */
export class SerialQueue {
  /** How many tasks wait behind the one that is running. */
  waiting = $state(0);
  #tasks: Task[] = [];
  #running = $state.raw<Promise<void> | null>(null);

  /** A failure drops the tasks behind it, since they were meant for a state that never came. */
  constructor(
    private readonly onFailure: (thrown: unknown, dropped: number) => Promise<void> | void,
  ) {}

  get busy(): boolean {
    return this.#running !== null;
  }

  push(task: Task): void {
    this.waiting = this.#tasks.push(task);
    this.#running ??= Promise.resolve().then(() => this.#drain());
  }

  async settled(): Promise<void> {
    await this.#running;
  }

  async #drain(): Promise<void> {
    for (let task = this.#tasks.shift(); task; task = this.#tasks.shift()) {
      this.waiting = this.#tasks.length;
      try {
        await task();
      } catch (thrown) {
        await this.onFailure(thrown, this.#tasks.length);
        this.#tasks = [];
        this.waiting = 0;
      }
    }
    this.#running = null;
  }
}
