import type { Chord } from './chord';

/** Which keys are active: a screen, a mode of the annotation screen, or a text field. */
export type Scope =
  | 'start'
  | 'name'
  | 'list'
  | 'search'
  | 'looks'
  | 'form'
  | 'job'
  | 'label'
  | 'link'
  | 'cut'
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

/** How things stood when a key went down, which may be well before its turn in the queue. */
export interface InputSnapshot {
  /** What the screen had painted, in a form that only that screen reads. */
  onScreen: object | null;
  activeMs: number;
}

/** One row of the table that feeds the key handler, the buttons, the key list and the palette. */
export interface Command {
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
  available?: () => boolean;
  run: (snapshot: InputSnapshot) => unknown;
}

/** A command as a feature declares it, with the state that it acts on as a parameter. */
export interface CommandOn<Subject> extends Omit<Command, 'available' | 'run'> {
  available?: (subject: Subject) => boolean;
  run: (subject: Subject, snapshot: InputSnapshot) => unknown;
}

/** The subject is looked up each time, and a command does nothing while there is none. */
export function actingOn<Subject>(find: () => Subject | null, commands: CommandOn<Subject>[]) {
  return commands.map(({ available = () => true, run, ...command }): Command => ({
    ...command,
    available() {
      const subject = find();
      return subject !== null && available(subject);
    },
    run(snapshot) {
      const subject = find();
      return subject && run(subject, snapshot);
    },
  }));
}
