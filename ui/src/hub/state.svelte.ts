import { tick } from 'svelte';
import type { HubStatus, Notice } from '../api/types';
import { counted } from '../shell/wording';
import type { Workspace } from '../shell/workspace.svelte';

type Arrival = Extract<Notice, { notice: 'arrived' }>;

/** Each decision waits for a moment before it is sent, and must not make the status blink. */
const BLINK_MS = 400;
/** How often the app hears that someone is at the window. It pauses after minutes without. */
const ATTEND_MS = 30_000;

/** The open project's hub, and what the screens must read again when events arrive from it. */
export class HubLink {
  /** Null unless the project is connected. */
  status = $state.raw<HubStatus | null>(null);
  /** Whether the list or the open review is behind. */
  isBehind = $state(false);

  readonly #workspace: Workspace;
  #heard = 0;
  #blink: ReturnType<typeof setTimeout> | undefined;
  #heldBack: HubStatus | null = null;
  #attended = 0;
  #arrivals = 0;
  #isFollowing = false;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Completes "Annotators get it …". */
  get delivery(): string {
    return this.status ? 'through the hub' : 'with their next packet';
  }

  async load(): Promise<void> {
    const heard = this.#heard;
    const status = await this.#workspace.backend.call('hub_status', {});
    // A notice that overtook the reply is the newer.
    if (heard === this.#heard || !status) this.#show(status);
  }

  /** Someone is at the window, so syncing must not pause. */
  attend(): void {
    if (!this.status || Math.abs(Date.now() - this.#attended) < ATTEND_MS) return;
    this.#attended = Date.now();
    // Its answer is no news: every change comes as a notice.
    this.#workspace.backend.call('hub_status', {}).catch(() => (this.#attended = 0));
  }

  async connect(url: string, password: string): Promise<void> {
    await this.#workspace.backend.call('connect_hub', { url, password });
    await this.load();
  }

  async disconnect(): Promise<void> {
    await this.#workspace.backend.call('disconnect_hub', {});
    this.#show(null);
  }

  hear(status: HubStatus): void {
    this.#heard++;
    const mayBlink = status.state === 'online' && this.status?.state === 'online';
    if (!mayBlink || status.waiting === 0) return this.#show(status);
    if (!this.#heldBack) this.#blink = setTimeout(() => this.#show(this.#heldBack), BLINK_MS);
    this.#heldBack = status;
  }

  arrive({ reviews, setup, new_reviews }: Arrival): void {
    const { project, screen, desk, status } = this.#workspace;
    if (screen === 'lead') return void this.#followOnLeadsDesk();
    const isOpen = desk !== null && reviews.includes(desk.view.review);
    if (project?.is_packet || screen === 'list' || isOpen || setup) this.isBehind = true;
    if (project?.is_packet && new_reviews > 0) {
      status.say(`Your lead sent ${counted(new_reviews, 'new review')}.`);
    }
  }

  /** Waits its turn among the keys, and for a moment when no link, cut or note is under way. */
  catchUp(): void {
    const workspace = this.#workspace;
    const isAtRest = () => ['list', 'search', 'label'].includes(workspace.scope);
    if (!this.isBehind || !isAtRest()) return;
    workspace.queue.push(async () => {
      if (!this.isBehind || !isAtRest()) return;
      this.isBehind = false;
      await workspace.readAgain();
    });
  }

  #show(status: HubStatus | null): void {
    clearTimeout(this.#blink);
    this.#heldBack = null;
    this.status = status;
  }

  /** One reading at a time, or a busy team would outrun the figures and none would ever show. */
  async #followOnLeadsDesk(): Promise<void> {
    this.#arrivals++;
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    for (let seen = 0; seen !== this.#arrivals;) {
      seen = this.#arrivals;
      const { lead } = this.#workspace;
      // A dispute must not change under the lead's hand.
      if (lead && lead.tab !== 'gold') lead.revision++;
      await tick();
      await lead?.team.load();
    }
    this.#isFollowing = false;
  }
}
