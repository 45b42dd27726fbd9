import { createContext } from 'svelte';
import type { HubStatus, Notice } from '../api/types';
import { counted } from '../parts/wording';
import type { Uses } from '../services/context';

type Arrival = Extract<Notice, { notice: 'arrived' }>;

/** A backlog shows only after this delay, or the status would blink with each edit. */
const BLINK_MS = 400;
/** How often Rust is told that someone is active. Syncing pauses after minutes of inactivity. */
const ACTIVITY_MS = 30_000;

/** The open project's hub, and what the screens must read again when events arrive from it. */
export class HubLink {
  /** Null unless the project is connected. */
  status = $state.raw<HubStatus | null>(null);
  /** Whether the list or the open review is behind. */
  isBehind = $state(false);

  #updates = 0;
  #blink: ReturnType<typeof setTimeout> | undefined;
  #heldBack: HubStatus | null = null;
  #lastActivity = 0;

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
    const updates = this.#updates;
    const status = await this.services.backend.call('hub_status', {});
    // A notice that arrived during the call is newer than the reply.
    if (updates === this.#updates || !status) this.#show(status);
  }

  /** Someone is at the window, so syncing must not pause. */
  noteActivity(): void {
    if (!this.status || Math.abs(Date.now() - this.#lastActivity) < ACTIVITY_MS) return;
    this.#lastActivity = Date.now();
    // The reply is ignored, since every change also comes as a notice.
    this.services.backend.call('hub_status', {}).catch(() => (this.#lastActivity = 0));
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
    this.#updates++;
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

  /** Queues a refresh, unless a link, a split or a note is being edited. */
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
