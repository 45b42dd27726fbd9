import type { Frame } from '../api/frame';
import type { Bindings } from '../keys/bindings';

const ZOOMS = [0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

interface Kept {
  zoom: number;
  keys: Bindings;
  toured: boolean;
}

/** How this computer's user likes the window. They hold in every project. */
export class Preferences {
  #kept = $state.raw(read(null));
  // Derived separately, so that a change of zoom does not rebuild the table of commands.
  readonly keys = $derived(this.#kept.keys);

  constructor(private readonly frame: Frame) {}

  get zoom(): number {
    return this.#kept.zoom;
  }

  get toured(): boolean {
    return this.#kept.toured;
  }

  async load(): Promise<void> {
    this.#kept = read(await this.frame.recall());
    if (this.zoom !== 1) await this.frame.zoom(this.zoom);
  }

  /** The change holds for now even if it can't be written. */
  async change(fields: Partial<Kept>): Promise<void> {
    this.#kept = { ...this.#kept, ...fields };
    if (fields.zoom !== undefined) await this.frame.zoom(fields.zoom);
    await this.frame.keep(this.#kept);
  }

  zoomAfter(step: 1 | -1): number {
    return ZOOMS[ZOOMS.indexOf(this.zoom) + step] ?? this.zoom;
  }
}

/** Takes whatever is valid in the file, and the default for the rest. */
function read(stored: unknown): Kept {
  const { zoom, keys, toured } = (stored ?? {}) as Record<string, unknown>;
  const isBinding = (entry: [string, unknown]): entry is [string, string[]] =>
    Array.isArray(entry[1]) && entry[1].every((chord) => typeof chord === 'string');
  return {
    zoom: ZOOMS.find((known) => known === zoom) ?? 1,
    keys: Object.fromEntries(Object.entries(keys ?? {}).filter(isBinding)),
    toured: toured === true,
  };
}
