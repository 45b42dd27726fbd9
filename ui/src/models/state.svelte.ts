import { Fetched } from '../api/fetched.svelte';
import { Job } from '../api/job.svelte';
import type { ModelChoices, ModelReport } from '../api/types';
import { fileName } from '../shell/wording';
import type { Workspace } from '../shell/workspace.svelte';

/** What can be chosen about the models, and how they do. */
export class ModelSettings {
  readonly choices: Fetched<ModelChoices>;
  readonly job: Job;
  /** Null where the scoring was cancelled. */
  readonly report: Fetched<ModelReport | null>;
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    const { backend } = workspace;
    this.#workspace = workspace;
    this.job = new Job(backend);
    this.choices = new Fetched(() => backend.call('model_choices', {}));
    this.report = new Fetched(() => this.job.run((job) => backend.call('model_report', { job })));
  }

  /** The report runs beside the queue, since it trains models. */
  async show(): Promise<void> {
    await this.choices.load();
    this.#workspace.show('models');
    this.report.value = undefined;
    void this.report.load();
  }

  /** Shows what then holds, also where the change was refused. */
  async change(call: Promise<null>): Promise<void> {
    try {
      await call;
    } finally {
      await this.choices.load();
    }
  }

  async fetchEncoder(name: string): Promise<void> {
    await this.change(this.#workspace.backend.call('set_encoder', { name }));
    this.#workspace.downloadEncoder();
  }

  async toggleOrder(): Promise<void> {
    const { backend, status } = this.#workspace;
    const order = this.choices.value?.order === 'informative' ? 'listed' : 'informative';
    await this.change(backend.call('set_order', { order }));
    status.say(
      order === 'listed' ? 'Reviews come as listed.' : 'The most informative reviews come first.',
    );
  }

  /** The review that the models want next. Null where the list's own order holds. */
  async mostInformative(from: string | null): Promise<string | null> {
    const { backend, list } = this.#workspace;
    const isWholeList = list.query.filter === 'all' && list.query.search === '';
    if (this.choices.value?.order !== 'informative' || !isWholeList) return null;
    return backend.call('most_informative', { from });
  }

  async export(): Promise<void> {
    const { backend, project, status } = this.#workspace;
    const file_name = `${project?.name ?? 'Clausa'}-model.clausa`;
    const path = await backend.pick({ pick: 'export', file_name });
    if (path === null) return;
    await backend.call('export_model', { path });
    status.say(`Wrote the model to ${fileName(path)}.`);
  }
}
