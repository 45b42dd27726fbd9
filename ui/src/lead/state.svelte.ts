import { Fetched } from '../api/fetched.svelte';
import type {
  Arrival,
  Guidelines,
  Inspection,
  ProjectView,
  Scheme,
  Team,
  WrittenPacket,
} from '../api/types';
import type { Scope } from '../keys/command';
import type { Workspace } from '../shell/workspace.svelte';
import { goldOf, noteIn } from './gold/docket';
import { GoldState } from './gold/state.svelte';
import { ANY_REVIEW } from './reviews/sifting';
import { Draft } from './setup/draft.svelte';
import type { Tab } from './tabs';

/** The tabs that show the team's counts, which the others may have changed. */
const COUNTING: Tab[] = ['overview', 'sharing', 'packets'];

/** The lead's desk of one project: what must outlive a change of tab. */
export class LeadState {
  readonly team: Fetched<Team>;
  readonly scheme: Draft<Scheme>;
  readonly guidelines: Draft<Guidelines>;
  readonly gold: GoldState;
  tab = $state<Tab>('overview');
  part = $state<'scheme' | 'guidelines' | 'stages'>('scheme');
  readonly sieve = $state({ ...ANY_REVIEW });
  written = $state.raw<WrittenPacket[]>([]);
  arrivals = $state.raw<Arrival[]>([]);
  /** Counts the writes, so that a tab knows when to read again. */
  revision = $state(0);

  /** The review that is open over the tab. */
  inspection = $state.raw<Inspection | null>(null);
  inspectedClause = $state<number | undefined>();
  readonly explanation = new Draft<string>('');

  readonly #workspace: Workspace;

  constructor(workspace: Workspace, project: ProjectView) {
    this.#workspace = workspace;
    this.team = new Fetched(() => workspace.backend.call('team', {}));
    this.scheme = new Draft(project.scheme);
    this.guidelines = new Draft(newestGuidelines(project));
    this.gold = new GoldState(workspace);
  }

  get scope(): Scope {
    if (this.inspection) return this.gold.correction?.mode ?? 'inspect';
    return this.tab === 'gold' ? this.gold.scope : 'lead';
  }

  get hasUnsavedSetUp(): boolean {
    return this.scheme.changed || this.guidelines.changed;
  }

  async show(tab = this.tab): Promise<void> {
    const arriving = this.#workspace.screen !== 'lead';
    await this.closeInspection();
    if (arriving || tab === 'setup') await this.#follow();
    if (arriving || COUNTING.includes(tab)) void this.team.load();
    this.tab = tab;
    if (arriving) this.#workspace.show('lead');
  }

  /** Waits for a write, and has the desk read the project again. */
  async save<T>(call: Promise<T>): Promise<T> {
    const reply = await this.#workspace.status.save(call);
    await this.#follow();
    void this.team.load();
    this.revision++;
    return reply;
  }

  submit(work: () => unknown): void {
    this.#workspace.submit(work);
  }

  async inspect(review: string, clause?: number): Promise<void> {
    await this.saveExplanation();
    const inspection = await this.#workspace.backend.call('inspect', { review });
    const gold = goldOf(inspection);
    this.explanation.reset(gold ? noteIn(gold, null) : '');
    this.inspectedClause = clause;
    this.inspection = inspection;
    this.#endCorrection();
  }

  async correct(clause: number): Promise<void> {
    await this.saveExplanation();
    this.inspectedClause = clause;
    if (this.inspection) await this.gold.correct(this.inspection, clause);
  }

  async saveExplanation(): Promise<void> {
    const { inspection, explanation } = this;
    if (!inspection || !explanation.changed) return;
    const text = explanation.value.trim();
    await this.save(this.#workspace.backend.call('explain', { review: inspection.review, text }));
    explanation.reset(text);
    this.#workspace.status.say('Saved the explanation.');
  }

  async closeInspection(): Promise<void> {
    await this.saveExplanation();
    this.inspection = null;
    this.#endCorrection();
  }

  #endCorrection(): void {
    if (!this.gold.correction) return;
    this.gold.correction = null;
    void this.team.load();
    this.revision++;
  }

  async #follow(): Promise<void> {
    await this.#workspace.refreshProject();
    const { project } = this.#workspace;
    if (!project) return;
    this.scheme.follow(project.scheme);
    this.guidelines.follow(newestGuidelines(project));
  }
}

function newestGuidelines({ guidelines }: ProjectView): Guidelines {
  return guidelines.at(-1)?.guidelines ?? { text: '', examples: [] };
}
