import type { Backend } from '../api/backend';
import type { Bookmark } from '../api/types';

/** Saves each move at once, beside the queue. Of the moves made meanwhile, only the last is sent. */
export class Bookmarker {
  readonly #backend: Backend;
  #next: Bookmark | null = null;
  #sending: Promise<void> | null = null;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  mark(bookmark: Bookmark): void {
    this.#next = bookmark;
    this.#sending ??= this.#send();
  }

  async settled(): Promise<void> {
    await this.#sending;
  }

  async #send(): Promise<void> {
    while (this.#next) {
      const bookmark = this.#next;
      this.#next = null;
      // A lost bookmark loses no work, and the next decision reports whatever is wrong.
      await this.#backend.call('bookmark', bookmark).catch(() => undefined);
    }
    this.#sending = null;
  }
}
