import { createContext } from 'svelte';
import { failureOf, type Backend } from '../api/backend';
import { Job } from '../api/job.svelte';
import { LatestSender } from '../api/sender';
import type { Bookmark, Desk, ModelStatus, Notice, ProjectView, Recent, Whose } from '../api/types';
import { BackupsState } from '../backups/state.svelte';
import { ActiveClock } from '../desk/clock';
import { saveNote } from '../desk/noting';
import type { Moment } from '../desk/offers';
import { DeskState } from '../desk/state.svelte';
import { HubLink } from '../hub/state.svelte';
import { withBindings } from '../keys/bindings';
import type { Command, Scope } from '../keys/command';
import { SerialQueue } from '../keys/queue.svelte';
import { commandTable } from '../keys/table';
import { LeadState } from '../lead/state.svelte';
import { ListState } from '../list/state.svelte';
import { SecondLooks } from '../looks/state.svelte';
import { ModelSettings } from '../models/state.svelte';
import { PaletteState } from './palette.svelte';
import { Preferences } from './preferences.svelte';
import { Status } from './status.svelte';
import { TypedText } from './typed.svelte';

export type Screen =
  | 'loading'
  | 'start'
  | 'backups'
  | 'name'
  | 'list'
  | 'desk'
  | 'import'
  | 'export'
  | 'lead'
  | 'looks'
  | 'models'
  | 'record'
  | 'hub';
export type Panel = 'definitions' | 'details' | 'why' | 'keys' | 'rebind';

/** The whole window: the open project, the screen, and the queue that every act goes through. */
export class Workspace {
  readonly backend: Backend;
  readonly bookmarker: LatestSender<Bookmark>;
  readonly typed: TypedText;
  readonly preferences: Preferences;
  readonly list: ListState;
  readonly backups: BackupsState;
  readonly transfer: Job;
  readonly download: Job;
  readonly looks: SecondLooks;
  readonly modelSettings: ModelSettings;
  readonly clock = new ActiveClock();
  readonly status = new Status();
  readonly hub = new HubLink(this);
  readonly queue = new SerialQueue((thrown, dropped) => this.#recover(thrown, dropped));

  screen = $state<Screen>('loading');
  panel = $state<Panel | null>(null);
  palette = $state.raw<PaletteState | null>(null);
  project = $state.raw<ProjectView | null>(null);
  desk = $state.raw<DeskState | null>(null);
  /** Null in a packet. */
  lead = $state.raw<LeadState | null>(null);
  models = $state.raw<ModelStatus | null>(null);
  recent = $state.raw<Recent[]>([]);
  lastAnnotator = $state<string | null>(null);
  /** Whether a project is being made or opened. */
  opening = $state(false);
  /** The path of the sample project, while its tour is on. */
  touring = $state<string | null>(null);
  /** Whose annotations the export screen starts with. */
  exporting: Whose = { whose: 'everyone' };

  readonly commands: Command[];

  constructor(backend: Backend) {
    this.backend = backend;
    // A lost bookmark loses no work, and the next decision reports whatever is wrong.
    this.bookmarker = new LatestSender((at) => backend.call('bookmark', at).catch(() => undefined));
    this.typed = new TypedText(backend, this.status);
    this.preferences = new Preferences(backend.frame);
    this.commands = $derived(withBindings(commandTable(this.project), this.preferences.keys));
    this.list = new ListState(backend);
    this.backups = new BackupsState(this);
    this.transfer = new Job(backend);
    this.download = new Job(backend);
    this.looks = new SecondLooks(this);
    this.modelSettings = new ModelSettings(this);
  }

  get scope(): Scope {
    if (this.palette) return 'palette';
    if (this.transfer.running || this.screen === 'loading') return 'job';
    if (this.screen === 'desk') return this.desk?.mode.kind ?? 'label';
    if (this.screen === 'list') return this.list.searching ? 'search' : 'list';
    if (this.screen === 'lead') return this.lead?.scope ?? 'lead';
    if (this.screen === 'models') return 'transfer';
    if (this.screen === 'backups') return this.project ? 'transfer' : 'start';
    if (this.screen === 'record' || this.screen === 'hub') return 'transfer';
    return this.screen === 'import' || this.screen === 'export' ? 'transfer' : this.screen;
  }

  /** The text field that is open, though it may not have been painted yet. */
  get field(): { text: string } | null {
    if (this.scope === 'search') return this.list.search;
    if (this.desk?.mode.kind === 'write') return this.desk.mode.field;
    if (this.scope === 'reason') return this.lead?.gold.sitting?.reason ?? null;
    return this.palette;
  }

  /** Queues a key's or a click's work, with what is on screen now. */
  act(work: (moment: Moment) => unknown): void {
    const moment = this.#now();
    this.queue.push(() => {
      this.status.say('');
      return work(moment);
    });
  }

  /** Queues a click's work, unless other work is under way: it may be the same, asked for again. */
  submit(work: () => unknown): void {
    if (!this.queue.busy) this.act(work);
  }

  command(id: string): Command | undefined {
    return this.commands.find((command) => command.id === id);
  }

  /** Whether a click can run it. The search field takes the list's keys, but not its buttons. */
  reaches({ scopes }: Command): boolean {
    return scopes.includes(this.scope) || (this.scope === 'search' && scopes.includes('list'));
  }

  canRun(id: string): boolean {
    const command = this.command(id);
    return command !== undefined && this.reaches(command);
  }

  /** Runs a command for a click, if it still applies when its turn comes. */
  run(id: string): void {
    this.act((moment) => {
      const command = this.command(id);
      return command && this.reaches(command) && command.run(this, moment);
    });
  }

  launch(): void {
    this.act(async () => {
      await this.backend.listen((notice) => this.#hear(notice));
      await this.preferences.load();
      await this.backend.frame.watchMenus((id) => this.run(id));
      const { project, problem } = await this.#start();
      if (project) return this.enter(project);
      this.screen = 'start';
      if (problem) this.status.fail(problem);
    });
    // Behind the start, but not in its queue, where a failure of the start would drop it.
    void this.queue
      .settled()
      .then(() => this.backend.frame.watchOpens((path) => this.act(() => this.openFile(path))));
  }

  async open(call: Promise<ProjectView>): Promise<void> {
    this.opening = true;
    try {
      await this.enter(await call);
      this.status.failure = null;
    } finally {
      this.opening = false;
    }
  }

  async openFile(path: string): Promise<void> {
    if (this.transfer.running) throw new Error('Finish what is under way, and then open it again.');
    if (await this.#readyToLeave()) await this.open(this.backend.call('open_project', { path }));
  }

  /** Shows a project where its annotator left it. */
  async enter(project: ProjectView): Promise<void> {
    this.show('loading');
    this.lead = null;
    await this.typed.load();
    this.project = project;
    if (!project.is_packet) this.lead = new LeadState(this, project);
    this.status.saving = 'idle';
    this.list.reset();
    if (project.counts.practice > 0) this.list.filter = 'practice';
    this.models = await this.backend.call('models', {});
    await this.modelSettings.choices.load();
    await this.hub.load();
    if (project.annotator === null) this.show('name');
    else if (!project.bookmark) await this.showList();
    else await this.openReview(project.bookmark.review, project.bookmark.clause.start);
  }

  async close(): Promise<void> {
    if (!(await this.#readyToLeave())) return;
    await this.backend.call('close_project', {});
    this.show('start');
    this.project = this.lead = this.models = this.panel = null;
    await this.#start();
  }

  show(screen: Exclude<Screen, 'desk'>): void {
    this.screen = screen;
    this.desk = null;
    this.list.searching = false;
    if (this.panel !== 'keys' && this.panel !== 'rebind') this.panel = null;
  }

  showExport(whose: Whose): void {
    this.exporting = whose;
    this.show('export');
  }

  async showList(): Promise<void> {
    const left = this.desk?.view;
    await this.#saveWriting();
    await this.lead?.closeInspection();
    await Promise.all([this.refreshProject(), this.list.load(left)]);
    this.show('list');
  }

  async openReview(review: string, point?: number): Promise<DeskState> {
    return this.showDesk(await this.backend.call('open_review', { review }), point);
  }

  showDesk(view: Desk, point?: number): DeskState {
    if (!this.project) throw new Error('No project is open.');
    this.desk = new DeskState(this, this.project.scheme, view, point);
    this.screen = 'desk';
    this.list.searching = false;
    return this.desk;
  }

  async refreshProject(): Promise<void> {
    this.project = await this.backend.call('project', {});
    if (this.desk) this.desk.scheme = this.project.scheme;
  }

  /** The command line may have written to the project while another window had the focus. */
  regainFocus(): void {
    this.clock.touch();
    if (this.scope !== 'list' && this.scope !== 'search' && this.scope !== 'label') return;
    this.queue.push(async () => {
      if (this.screen === 'list' || this.screen === 'desk') await this.readAgain();
    });
  }

  /** Shows what others wrote. It never throws, since that would drop the keys in the queue. */
  async readAgain(): Promise<void> {
    const versions = this.project?.guidelines.length ?? 0;
    try {
      await this.refreshProject();
      await (this.desk ? this.#reload(this.desk) : this.list.load());
    } catch (thrown) {
      this.status.fail(thrown);
    }
    if ((this.project?.guidelines.length ?? 0) > versions) {
      this.status.say('There is a new version of the guidelines.');
    }
  }

  togglePalette(): void {
    this.palette = this.palette ? null : new PaletteState(this);
  }

  /** Runs beside the queue, so that labelling goes on. */
  downloadEncoder(): void {
    if (this.download.running) return;
    this.download
      .run((job) => this.backend.call('download_encoder', { job }))
      .catch((thrown: unknown) => this.status.fail(thrown));
  }

  /** The lead may have erased the review, or undone its import. */
  async #reload(desk: DeskState): Promise<void> {
    try {
      await desk.reload();
    } catch (thrown) {
      if (failureOf(thrown).code !== 'bad_input') throw thrown;
      this.show('list');
      await this.list.load();
      this.status.say('That review is no longer in the project.');
    }
  }

  #now(): Moment {
    return {
      sight: this.desk?.onScreen ?? null,
      matter: this.lead?.gold.sitting?.inSight ?? null,
      activeMs: this.clock.touch(),
    };
  }

  /** Leaving a note or an explanation saves it. */
  async #saveWriting(): Promise<void> {
    if (this.desk) await saveNote(this.desk, this.#now());
    await this.lead?.saveExplanation();
  }

  /** Ends what is under way in this project, or shows the lead what would be lost. */
  async #readyToLeave(): Promise<boolean> {
    await this.#saveWriting();
    await Promise.all([this.bookmarker.settled(), this.typed.settled()]);
    if (!this.lead?.hasUnsavedSetUp) return true;
    this.lead.part = this.lead.scheme.changed ? 'scheme' : 'guidelines';
    await this.lead.show('setup');
    this.status.say('Save or discard these changes first.');
    return false;
  }

  async #start() {
    const start = await this.backend.call('start', {});
    this.recent = start.recent;
    this.lastAnnotator = start.last_annotator;
    return start;
  }

  #hear(notice: Notice): void {
    if (notice.notice === 'models') {
      this.models = notice.status;
    } else if (notice.notice === 'hub') {
      this.hub.hear(notice.status);
    } else if (notice.notice === 'backup') {
      this.backups.hear(notice.problem);
    } else if (notice.notice === 'arrived') {
      this.hub.arrive(notice);
    } else if (notice.notice === 'progress') {
      const jobs = [this.transfer, this.download, this.looks.job, this.modelSettings.job];
      for (const job of jobs) job.hear(notice.job, notice.progress);
    } else if (notice.review === this.desk?.view.review) {
      void this.desk.fetchSuggestions();
    }
  }

  async #recover(thrown: unknown, dropped: number): Promise<void> {
    this.status.fail(thrown, dropped);
    if (this.screen === 'loading') this.screen = this.project?.annotator ? 'list' : 'start';
    // If this fails too, the desk still holds the last state that was committed.
    if (this.desk) await this.#reload(this.desk).catch(() => undefined);
    this.status.fail(thrown, this.queue.waiting);
  }
}

export const [useWorkspace, provideWorkspace] = createContext<Workspace>();
