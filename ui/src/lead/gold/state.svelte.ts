import { failureOf } from '../../api/backend';
import type { Inspection, Method, Settled } from '../../api/types';
import type { Scope } from '../../keys/command';
import type { Workspace } from '../../shell/workspace.svelte';
import { CorrectionDocket } from './correction';
import { DisputeDocket } from './disputes.svelte';
import { DoubtDocket } from './doubts.svelte';
import { Sitting } from './sitting.svelte';

/** The gold tab. It outlives a change of tab, so that the lead keeps their place and their undo. */
export class GoldState {
  method = $state<Method>('majority');
  anonymous = $state(false);
  settled = $state.raw<Settled | null>(null);
  reading = $state<'first' | 'done' | { failure: string }>('first');
  readonly docket: DisputeDocket;
  readonly disputes: Sitting;
  /** Null until a model has checked gold. */
  doubts = $state.raw<Sitting | null>(null);
  /** The list that the gold tab has open. */
  seated = $state.raw<Sitting | null>(null);
  /** One clause of the inspected review, which is open over whichever tab. */
  correction = $state.raw<Sitting | null>(null);

  readonly #workspace: Workspace;
  #hasMethod = false;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.docket = new DisputeDocket(workspace, this);
    this.disputes = new Sitting(this.docket, workspace.status);
  }

  /** The one that hears the keys. */
  get sitting(): Sitting | null {
    return this.correction ?? this.seated;
  }

  get scope(): Scope {
    return this.sitting?.mode ?? 'gold';
  }

  /** Reads again what a merge or an exclusion may have changed. */
  async refresh(): Promise<void> {
    try {
      await this.docket.reload();
      const { settledBy } = this.docket;
      // A ruling settles its review, which must be by the method that settled the rest.
      if (!this.#hasMethod && settledBy && settledBy !== this.method) await this.choose(settledBy);
      await this.seated?.resume(this.seated.matter);
      this.reading = 'done';
    } catch (thrown) {
      this.reading = { failure: failureOf(thrown).message };
    }
  }

  async choose(method: Method): Promise<void> {
    [this.method, this.#hasMethod, this.settled] = [method, true, null];
    await this.docket.reload();
  }

  async settle(): Promise<void> {
    const { backend, status, lead } = this.#workspace;
    this.settled = await status.save(backend.call('settle', { method: this.method }));
    await Promise.all([this.docket.reload(), lead?.team.load()]);
  }

  async sit(sitting: Sitting): Promise<void> {
    this.#forgetAllBut(sitting);
    await sitting.docket.reload();
    await sitting.start(() => (this.seated = sitting));
  }

  async correct(inspection: Inspection, clause: number): Promise<void> {
    const workspace = this.#workspace;
    if (this.reading !== 'done') await this.refresh();
    const docket = new CorrectionDocket(workspace, this, inspection, clause);
    const sitting = new Sitting(docket, workspace.status);
    this.#forgetAllBut(sitting);
    await sitting.start(() => (this.correction = sitting));
  }

  /** Taking back a ruling from another list could erase one that is about to be made. */
  #forgetAllBut(sitting: Sitting): void {
    for (const other of [this.disputes, this.doubts]) {
      if (other && other !== sitting) other.history = [];
    }
  }

  async rise(): Promise<void> {
    const { lead } = this.#workspace;
    if (this.correction && lead?.inspection) {
      return lead.inspect(lead.inspection.review, lead.inspectedClause);
    }
    this.seated = this.settled = null;
    await Promise.all([this.docket.reload(), lead?.team.load()]);
  }

  /** Runs beside the queue, which must be free to hear a cancel. */
  check(): void {
    const workspace = this.#workspace;
    const { backend, transfer, status } = workspace;
    transfer
      .run((job) => backend.call('doubts', { job }))
      .then((found) => {
        if (!found) return status.say('Cancelled.');
        const doubts = new Sitting(new DoubtDocket(workspace, this, found), status);
        this.doubts = doubts;
        workspace.act(() => this.sit(doubts));
      })
      .catch((thrown: unknown) => status.fail(thrown));
  }
}
