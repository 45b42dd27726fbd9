import type { Scope } from '../keys/command';

export type Panel = 'definitions' | 'details' | 'why' | 'keys' | 'rebind';

/** The screens that supply nothing but their key scope. */
// prettier-ignore
const SCOPES = {
  start: 'start', name: 'name', looks: 'looks', import: 'form', models: 'form', record: 'form', hub: 'form',
} as const;

/** What the services need to know about the screen that is showing. */
export interface Screen {
  readonly name: keyof typeof SCOPES | 'loading' | 'backups' | 'list' | 'desk' | 'export' | 'lead';
  readonly scope: Scope;
  /** The text field that is open, though it may not have been painted yet. */
  readonly field?: { text: string } | null;
  /** What the last frame showed. It goes into each `InputSnapshot`. */
  readonly onScreen?: object | null;
  /** The review that is being annotated. */
  readonly view?: { review: string; number: number };
  /** Saves what is being typed, before the list is shown or the project is closed. */
  leave?(): Promise<void>;
  /** Shows what another program or the hub has written. */
  refresh?(): Promise<void>;
  /** Returns to a consistent state after an action has failed. It must not throw. */
  recover?(): unknown;
}

/** The current screen, and the side panel. */
export class Navigation {
  screen = $state.raw<Screen>({ name: 'loading', scope: 'job' });
  panel = $state<Panel | null>(null);

  show(next: Screen | keyof typeof SCOPES): void {
    const screen: Screen = typeof next === 'string' ? { name: next, scope: SCOPES[next] } : next;
    this.screen = screen;
    // The other panels are about a review.
    if (!screen.view && this.panel !== 'keys' && this.panel !== 'rebind') this.panel = null;
  }
}
