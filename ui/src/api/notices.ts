import type { Notice } from './types';

type NoticeOf<Kind> = Extract<Notice, { notice: Kind }>;

/** What Rust reports without being asked. A subscription lasts as long as the window. */
export class Notices {
  readonly #listeners: ((notice: Notice) => void)[] = [];

  on<Kind extends Notice['notice']>(kind: Kind, listener: (notice: NoticeOf<Kind>) => void): void {
    this.#listeners.push((notice) => notice.notice === kind && listener(notice as NoticeOf<Kind>));
  }

  publish(notice: Notice): void {
    for (const listener of this.#listeners) listener(notice);
  }
}
