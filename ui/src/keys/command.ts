import type { Moment } from '../desk/offers';
import type { Workspace } from '../shell/workspace.svelte';
import type { Chord } from './chord';

/** Which keys are live: a screen, a mode of the annotation screen, or a text field. */
export type Scope =
  | 'start'
  | 'name'
  | 'list'
  | 'search'
  | 'looks'
  | 'transfer'
  | 'job'
  | 'label'
  | 'link'
  | 'split'
  | 'write'
  | 'compare'
  | 'answer'
  | 'lead'
  | 'inspect'
  | 'gold'
  | 'rule'
  | 'compose'
  | 'reason'
  | 'palette';

/** Any tab of the lead's desk. The gold tab has scopes of its own. */
export const LEAD_TABS: Scope[] = ['lead', 'gold', 'rule', 'compose'];

/** One row of the table that feeds the key handler, the buttons, the key list and the palette. */
export interface Command<Subject = Workspace> {
  id: string;
  title: string;
  /** Its heading in the key list. Without one it is left out of that list and of the palette. */
  group?: string;
  /** The first is the one shown on buttons. */
  keys: Chord[];
  scopes: Scope[];
  /** The title of the one row that it shares in the key list with its numbered siblings. */
  family?: string;
  /** Its keys can't be changed on this computer. */
  fixed?: boolean;
  /** Its caption as a button under the review. */
  hint?: string;
  /** Whether holding the key repeats it. A decision never repeats. */
  repeats?: boolean;
  /** Only dims its button. `run` checks for itself, since its key may have waited in the queue. */
  available?: (subject: Subject) => boolean;
  run: (subject: Subject, moment: Moment) => unknown;
}
