// The tour of the sample project. The current step is derived from what is on screen.

import { nextInPass } from '../desk/advance';
import { isConfident } from '../desk/offers';
import { DeskState } from '../desk/state.svelte';
import type { Uses } from '../services/context';
import type { Screen } from '../services/navigation.svelte';
import type { OpenProject } from '../services/project.svelte';
import type { Session } from './session.svelte';

interface Step {
  text: string;
  /** The commands to try, with their captions. */
  tries: [id: string, caption: string][];
}

export const STEPS = {
  open: {
    text: 'These reviews are invented, so try anything. Each is cut into clauses, for you to label and link.',
    tries: [['open-review', 'Open one']],
  },
  label: {
    text: 'What is the highlighted clause? Press the key of a label below. A dashed label is only a suggestion, until you take it.',
    tries: [['definitions', 'What the labels mean']],
  },
  confident: {
    text: 'That is saved. Suggestions with a dot are confident: read them over, and take those in view with one key.',
    tries: [['take-confident', 'Take them']],
  },
  rest: {
    text: 'Label the rest. A question mark means that the model is unsure, and its runner-up stands beside it.',
    tries: [['why', 'Ask why']],
  },
  link: {
    text: 'Now the links, the least sure first. Take the dashed one, or press the key that shows beside the right target.',
    tries: [['take-links', 'Take those in view']],
  },
  finish: {
    text: 'Finish, and the next review opens. The model learns from each one, and any step can be undone.',
    tries: [
      ['keys', 'All keys'],
      ['finish', 'Finish'],
    ],
  },
} satisfies Record<string, Step>;

export function stepOf(project: OpenProject, screen: Screen): keyof typeof STEPS | null {
  if (project.view?.path !== project.touring) return null;
  if (!(screen instanceof DeskState)) return screen.name === 'list' ? 'open' : null;
  const { labels } = screen.round;
  if (labels.every((label) => label === null)) return 'label';
  if (!labels.includes(null)) return nextInPass(screen, 0) === undefined ? 'finish' : 'link';
  return [...screen.offers.values()].some(isConfident) ? 'confident' : 'rest';
}

/** Unless it is asked for, the tour starts only the first time. */
export async function openSample(
  {
    backend,
    project,
    preferences,
    session,
  }: Uses<'backend' | 'project' | 'preferences'> & { session: Session },
  tour = !preferences.toured,
) {
  await session.open(() => backend.call('open_sample', {}));
  if (!tour) return;
  project.touring = project.view?.path ?? null;
  // Where this can't be written, the tour is only offered again.
  await preferences.change({ toured: true }).catch(() => undefined);
}
