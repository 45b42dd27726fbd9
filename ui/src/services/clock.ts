/** A longer pause is a break, and counts for this much. */
export const IDLE_MS = 30_000;

/** Counts the time that someone is at work in the window. */
export class ActiveClock {
  #total = 0;
  #last: number | null;

  constructor(private readonly now = () => performance.now()) {
    this.#last = now();
  }

  /** Records activity, and returns the active milliseconds so far. */
  touch(): number {
    const now = this.now();
    if (this.#last !== null) this.#total += Math.min(now - this.#last, IDLE_MS);
    this.#last = now;
    return Math.round(this.#total);
  }

  /** Stops counting until the next `touch`. */
  pause(): void {
    this.touch();
    this.#last = null;
  }
}
