import { createContext } from 'svelte';
import type { HubStatus, Notice } from '../api/types';
import { counted } from '../parts/wording';
import type { Uses } from '../services/context';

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

  #heard = 0;
  #blink: ReturnType<typeof setTimeout> | undefined;
  #heldBack: HubStatus | null = null;
  #attended = 0;

  constructor(
    private readonly services: Uses<
      'backend' | 'status' | 'navigation' | 'actions' | 'commands' | 'project'
    >,
  ) {
    services.backend.notices.on('hub', ({ status }) => this.#update(status));
    services.backend.notices.on('arrived', (arrival) => this.#arrive(arrival));
  }

  /** Completes "Annotators get it …". */
  get delivery(): string {
    return this.status ? 'through the hub' : 'with their next packet';
  }

  async load(): Promise<void> {
    const heard = this.#heard;
    const status = await this.services.backend.call('hub_status', {});
    // A notice that overtook the reply is the newer.
    if (heard === this.#heard || !status) this.#show(status);
  }

  /** Someone is at the window, so syncing must not pause. */
  attend(): void {
    if (!this.status || Math.abs(Date.now() - this.#attended) < ATTEND_MS) return;
    this.#attended = Date.now();
    // Its answer is no news: every change comes as a notice.
    this.services.backend.call('hub_status', {}).catch(() => (this.#attended = 0));
  }

  async connect(url: string, password: string): Promise<void> {
    await this.services.backend.call('connect_hub', { url, password });
    await this.load();
  }

  async disconnect(): Promise<void> {
    await this.services.backend.call('disconnect_hub', {});
    this.#show(null);
  }

  #update(status: HubStatus): void {
    this.#heard++;
    const mayBlink = status.state === 'online' && this.status?.state === 'online';
    if (!mayBlink || status.waiting === 0) return this.#show(status);
    if (!this.#heldBack) this.#blink = setTimeout(() => this.#show(this.#heldBack), BLINK_MS);
    this.#heldBack = status;
  }

  #arrive({ reviews, setup, new_reviews }: Arrival): void {
    const { project, navigation, status } = this.services;
    const { name, view } = navigation.screen;
    // The lead's desk follows arrivals by itself.
    if (name === 'lead') return;
    const isOpen = view !== undefined && reviews.includes(view.review);
    if (project.view?.is_packet || name === 'list' || isOpen || setup) this.isBehind = true;
    if (project.view?.is_packet && new_reviews > 0) {
      status.show(`Your lead sent ${counted(new_reviews, 'new review')}.`);
    }
  }

  /** Waits its turn among the keys, and for a moment when no link, cut or note is under way. */
  catchUp(): void {
    const { actions, commands, project } = this.services;
    const isAtRest = () => ['list', 'search', 'label'].includes(commands.scope);
    if (!this.isBehind || !isAtRest()) return;
    actions.queue.push(async () => {
      if (!this.isBehind || !isAtRest()) return;
      this.isBehind = false;
      await project.readAgain();
    });
  }

  #show(status: HubStatus | null): void {
    clearTimeout(this.#blink);
    this.#heldBack = null;
    this.status = status;
  }
}

export const [useHub, provideHub] = createContext<HubLink>();
