import { createContext } from 'svelte';
import type { ProjectView, Recent } from '../api/types';
import type { Reviews } from '../desk/reviews';
import type { DeskServices } from '../desk/state.svelte';
import type { HubLink } from '../hub/state.svelte';
import { LeadState } from '../lead/state/lead.svelte';

/** Opens and closes projects, and resets each feature's state when the project changes. */
export class Session {
  /** Null in a packet, and while no project is open. */
  lead = $state.raw<LeadState | null>(null);
  recent = $state.raw<Recent[]>([]);
  lastAnnotator = $state<string | null>(null);
  /** Whether a project is being made or opened. */
  opening = $state(false);

  constructor(private readonly services: DeskServices & { hub: HubLink; reviews: Reviews }) {
    services.backend.notices.on('arrived', () => {
      if (services.navigation.screen === this.lead) void this.lead.followArrivals();
    });
    this.#showLoading();
  }

  /** Opens the project that Clausa was started with, or else shows the start screen. */
  async start(): Promise<void> {
    const { project, problem } = await this.#readRecent();
    if (project) return this.#enter(project);
    this.services.navigation.show('start');
    if (problem) this.services.status.fail(problem);
  }

  async open(call: () => Promise<ProjectView>): Promise<void> {
    this.opening = true;
    try {
      await this.services.reviews.bookmarker.settled();
      await this.#enter(await call());
      this.services.status.failure = null;
    } finally {
      this.opening = false;
    }
  }

  async openFile(path: string): Promise<void> {
    const { backend, actions } = this.services;
    if (actions.job.running)
      throw new Error('Wait for the running job to finish, and then open the file again.');
    if (await this.#readyToLeave()) await this.open(() => backend.call('open_project', { path }));
  }

  async close(): Promise<void> {
    const { backend, navigation, project, models } = this.services;
    if (!(await this.#readyToLeave())) return;
    await backend.call('close_project', {});
    navigation.show('start');
    project.view = this.lead = models.status = navigation.panel = null;
    await this.#readRecent();
  }

  /** Shows a project where its annotator left it. */
  async #enter(view: ProjectView): Promise<void> {
    const { status, navigation, project, typed, list, models, hub, reviews } = this.services;
    this.#showLoading();
    this.lead = null;
    await typed.load();
    project.view = view;
    if (!view.is_packet) this.lead = new LeadState(this.services, view);
    status.saving = 'idle';
    list.reset();
    if (view.counts.practice > 0) list.filter = 'practice';
    await models.load();
    await hub.load();
    if (view.annotator === null) navigation.show('name');
    else if (!view.bookmark) await list.show();
    else await reviews.open(view.bookmark.review, view.bookmark.clause.start);
  }

  #showLoading(): void {
    const { navigation, project, list } = this.services;
    const recover = () => navigation.show(project.view?.annotator ? list : 'start');
    list.searching = false;
    navigation.show({ name: 'loading', scope: 'job', recover });
  }

  /** Ends what is under way in this project, or shows the lead what would be lost. */
  async #readyToLeave(): Promise<boolean> {
    const { status, navigation, typed, reviews } = this.services;
    await navigation.screen.leave?.();
    await Promise.all([reviews.bookmarker.settled(), typed.settled()]);
    if (!this.lead?.hasUnsavedSetUp) return true;
    this.lead.part = this.lead.scheme.changed ? 'scheme' : 'guidelines';
    await this.lead.show('setup');
    status.show('Save or discard these changes first.');
    return false;
  }

  async #readRecent() {
    const start = await this.services.backend.call('start', {});
    this.recent = start.recent;
    this.lastAnnotator = start.last_annotator;
    return start;
  }
}

export const [useSession, provideSession] = createContext<Session>();
