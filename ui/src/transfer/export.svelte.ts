import { failureOf } from '../api/backend';
import { Fetched } from '../api/fetched.svelte';
import type { ExportOptions, ExportSummary, Format, Selection, Splits, Whose } from '../api/types';
import { sentence } from '../parts/wording';
import type { Uses } from '../services/context';
import type { Screen } from '../services/navigation.svelte';
import { endingOf } from './formats';

const EVERYTHING: Selection = {
  release: null,
  whose: { whose: 'everyone' },
  stage: null,
  status: null,
  min_agreement: null,
  splits: null,
  pseudonyms: false,
  include_excluded: false,
  no_card: false,
};

export const USUAL_SPLITS: Splits = { shares: [80, 10, 10], by: null, seed: 0 };

/** One export, from its choices to its summary. */
export class ExportState implements Screen {
  readonly name = 'export';
  readonly scope = 'form';
  format = $state<Format>('jsonl');
  selection = $state.raw(EVERYTHING);
  /** What the choices would give. */
  readonly preview: Fetched<{ asked: ExportOptions; summary: ExportSummary }>;
  problem = $state<string | null>(null);
  /** A write that stopped because something was in its way. */
  #blocked = $state.raw<{ path: string; asked: ExportOptions; message: string } | null>(null);
  done = $state.raw<ExportSummary | null>(null);

  readonly options: ExportOptions = $derived({
    format: this.format,
    selection: this.selection,
    overwrite: false,
  });

  constructor(
    private readonly services: Uses<'backend' | 'status' | 'actions'>,
    whose: Whose,
  ) {
    this.selection = { ...EVERYTHING, whose };
    this.preview = new Fetched(async () => {
      const asked = this.options;
      // The card changes nothing in the preview, and its figures are slow to work out.
      const options = { ...asked, selection: { ...this.selection, no_card: true } };
      return { asked, summary: await services.backend.call('preview_export', { options }) };
    });
  }

  /** Changing a choice withdraws the question, since other choices write other files. */
  get obstacle(): string | null {
    return this.#blocked?.asked === this.options ? this.#blocked.message : null;
  }

  get isEmpty(): boolean {
    const { value } = this.preview;
    return value?.asked === this.options && value.summary.reviews === 0;
  }

  select(change: Partial<Selection>): void {
    this.selection = { ...this.selection, ...change };
    this.problem = null;
  }

  /** A release is written as it was made, so it takes the place of every other choice. */
  selectRelease(release: string | null): void {
    this.select({ ...EVERYTHING, release });
  }

  async choose(name: string): Promise<void> {
    const { release, whose } = this.selection;
    const part = release ?? (whose.whose === 'gold' && 'gold');
    const file_name = (part ? `${name}-${part}` : name) + endingOf(this.format);
    const path = await this.services.backend.pick({ pick: 'export', file_name });
    // Outside the queue, so that Cancel can still run. The dialog knows nothing of a card,
    // of splits or of a folder's files, so its answer does not allow overwriting them.
    if (path !== null) void this.#write(path, false);
  }

  replace(): void {
    if (this.#blocked && this.obstacle !== null) void this.#write(this.#blocked.path, true);
  }

  async #write(path: string, overwrite: boolean): Promise<void> {
    const { backend, actions, status } = this.services;
    const [asked, options] = [this.options, { ...this.options, overwrite }];
    this.problem = this.#blocked = null;
    try {
      this.done = await actions.job.run((job) => backend.call('export', { job, path, options }));
      if (!this.done) status.show('Cancelled.');
    } catch (thrown) {
      const { code, message } = failureOf(thrown);
      if (code === 'exists') this.#blocked = { path, asked, message: sentence(message) };
      else this.problem = `The export failed. ${sentence(message)}`;
    }
  }
}
