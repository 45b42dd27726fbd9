import { createContext } from 'svelte';
import { Fetched } from '../api/fetched.svelte';
import { Job } from '../api/job.svelte';
import type { ModelChoices, ModelReport, ModelStatus, ReviewQuery } from '../api/types';
import { fileName } from '../parts/wording';
import type { Uses } from '../services/context';

/** The models' status, their settings, and their scores. */
export class Models {
  status = $state.raw<ModelStatus | null>(null);
  readonly choices: Fetched<ModelChoices>;
  readonly download: Job;
  readonly job: Job;
  /** Null where the scoring was cancelled. */
  readonly report: Fetched<ModelReport | null>;

  constructor(private readonly services: Uses<'backend' | 'status' | 'navigation' | 'project'>) {
    const { backend } = services;
    backend.notices.on('models', ({ status }) => (this.status = status));
    this.download = new Job(backend);
    this.job = new Job(backend);
    this.choices = new Fetched(() => backend.call('model_choices', {}));
    this.report = new Fetched(() => this.job.run((job) => backend.call('model_report', { job })));
  }

  async load(): Promise<void> {
    this.status = await this.services.backend.call('models', {});
    await this.choices.load();
  }

  /** The report runs outside the action queue, since it trains models. */
  async show(): Promise<void> {
    const { navigation } = this.services;
    if (navigation.screen.name === 'models') return;
    await this.choices.load();
    navigation.show('models');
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
    await this.change(this.services.backend.call('set_encoder', { name }));
    this.downloadEncoder();
  }

  /** Runs outside the action queue, so that labelling goes on. */
  downloadEncoder(): void {
    const { backend, status } = this.services;
    if (this.download.running) return;
    this.download
      .run((job) => backend.call('download_encoder', { job }))
      .catch((thrown: unknown) => status.fail(thrown));
  }

  async toggleOrder(): Promise<void> {
    const { backend, status } = this.services;
    const order = this.choices.value?.order === 'informative' ? 'listed' : 'informative';
    await this.change(backend.call('set_order', { order }));
    status.show(
      order === 'listed' ? 'Reviews come as listed.' : 'The most informative reviews come first.',
    );
  }

  /** The review that the models want next. Null where the list's own order holds. */
  async mostInformative(query: ReviewQuery, from: string | null): Promise<string | null> {
    const isWholeList = query.filter === 'all' && query.search === '';
    if (this.choices.value?.order !== 'informative' || !isWholeList) return null;
    return this.services.backend.call('most_informative', { from });
  }

  async export(): Promise<void> {
    const { backend, project, status } = this.services;
    const file_name = `${project.view?.name ?? 'Clausa'}-model.clausa`;
    const path = await backend.pick({ pick: 'export', file_name });
    if (path === null) return;
    await backend.call('export_model', { path });
    status.show(`Wrote the model to ${fileName(path)}.`);
  }
}

export const [useModels, provideModels] = createContext<Models>();
