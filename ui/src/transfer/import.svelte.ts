import { failureOf } from '../api/backend';
import type { ImportOptions, ImportSummary, Preview, ReadOptions } from '../api/types';
import { sentence } from '../shell/wording';
import type { Workspace } from '../shell/workspace.svelte';

const DETECT_ALL: ReadOptions = {
  format: null,
  text_columns: [],
  id_column: null,
  sheet: null,
  header_row: null,
  encoding: null,
  divide: null,
  drop_repeats: false,
  sample: null,
  seed: 0,
  min_words: null,
  max_words: null,
};

/** One import, from the choice of a file to its summary. */
export class ImportState {
  path = $state<string | null>(null);
  options = $state.raw<ImportOptions>({ read: DETECT_ALL, extend_scheme: false, names: {} });
  /** The last preview that worked, which stays up while the next is read. */
  preview = $state.raw<Preview | null>(null);
  reading = $state(false);
  unreadable = $state(false);
  problem = $state<string | null>(null);
  summary = $state.raw<ImportSummary | null>(null);

  readonly #workspace: Workspace;
  #previews = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get needsTextColumn(): boolean {
    const { columns = [], text_columns = [], reviews = [] } = this.preview ?? {};
    return columns.length > 0 && text_columns.length === 0 && reviews.length === 0;
  }

  get isReady(): boolean {
    return this.preview !== null && !this.reading && !this.unreadable && !this.needsTextColumn;
  }

  async choose(pick: 'import_file' | 'import_folder'): Promise<void> {
    const path = await this.#workspace.backend.pick({ pick });
    if (path === null) return;
    this.path = path;
    this.preview = this.summary = null;
    this.options = { read: DETECT_ALL, extend_scheme: false, names: {} };
    void this.#read();
  }

  setRead(change: Partial<ReadOptions>): void {
    // Another sheet, header or format has other columns.
    const columnsChange = 'sheet' in change || 'header_row' in change || 'format' in change;
    const columns = columnsChange ? { text_columns: [], id_column: null } : {};
    this.options = { ...this.options, read: { ...this.options.read, ...columns, ...change } };
    void this.#read();
  }

  /** With an empty `id`, the name is matched by its spelling. */
  mapName(name: string, id: string): void {
    const others = Object.entries(this.options.names).filter(([other]) => other !== name);
    const names = Object.fromEntries(id ? [...others, [name, id]] : others);
    this.options = { ...this.options, names };
  }

  async run(): Promise<void> {
    const { path, options } = this;
    const { backend, transfer, status } = this.#workspace;
    if (path === null || transfer.running) return;
    this.problem = null;
    try {
      this.summary = await transfer.run((job) => backend.call('import', { job, path, options }));
      if (!this.summary) status.say('Cancelled. Nothing was imported.');
    } catch (thrown) {
      this.problem = `Nothing was imported. ${sentence(failureOf(thrown).message)}`;
    }
  }

  async #read(): Promise<void> {
    const { path, options } = this;
    if (path === null) return;
    const turn = ++this.#previews;
    this.reading = true;
    const outcome = await this.#workspace.backend.call('preview_import', { path, options }).then(
      (preview) => ({ preview, problem: null }),
      (thrown: unknown) => ({
        preview: this.preview,
        problem: sentence(failureOf(thrown).message),
      }),
    );
    if (turn !== this.#previews) return;
    this.preview = outcome.preview;
    this.problem = outcome.problem;
    this.unreadable = outcome.problem !== null;
    this.reading = false;
  }
}
