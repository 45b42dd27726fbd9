import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import type { Backend } from '../api/backend';
import { LatestSender } from '../api/sender';
import type { Status } from './status.svelte';

/**
 * Text that is typed and not yet saved or sent. It is kept on this computer as it is typed, for
 * each project and person, so it outlives its screen and the window.
 */
export class TypedText {
  readonly #texts = new SvelteMap<string, string>();
  readonly #sender: LatestSender<Record<string, string>>;

  constructor(
    private readonly backend: Backend,
    status: Status,
  ) {
    this.#sender = new LatestSender((typed) =>
      backend.call('keep_typed', { typed }).catch((thrown: unknown) => status.fail(thrown)),
    );
  }

  async load(): Promise<void> {
    const kept = await this.backend.call('typed', {});
    this.#texts.clear();
    for (const [key, text] of Object.entries(kept ?? {})) {
      if (typeof text === 'string') this.#texts.set(key, text);
    }
  }

  settled(): Promise<void> {
    return this.#sender.settled();
  }

  get(key: string): string | undefined {
    return this.#texts.get(key);
  }

  /** With no text, it forgets the key. */
  set(key: string, text?: string): void {
    untrack(() => {
      if (text === this.#texts.get(key)) return;
      if (text === undefined) this.#texts.delete(key);
      else this.#texts.set(key, text);
      this.#sender.send(Object.fromEntries(this.#texts));
    });
  }

  /** What a text field binds to. It holds `saved` until something else is typed. */
  field(key: string, saved = ''): TypedField {
    return new TypedField(this, key, saved);
  }
}

export class TypedField {
  constructor(
    private readonly typed: TypedText,
    private readonly key: string,
    readonly saved: string,
  ) {}

  get text(): string {
    return this.typed.get(this.key) ?? this.saved;
  }

  set text(text: string) {
    this.typed.set(this.key, text === this.saved ? undefined : text);
  }

  get isUnsaved(): boolean {
    return this.text.trim() !== this.saved;
  }

  /** For when the text has been saved. */
  forget(): void {
    this.typed.set(this.key);
  }
}
