// The tour of the sample project. The current step is derived from what is on screen.

import { DeskState } from '../desk/state.svelte';
import { leftToTake } from '../desk/taking';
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
    text: 'Dashed labels and links are suggestions. If the highlighted clause’s are right, take them. If not, press the key of a label below.',
    tries: [
      ['definitions', 'What the labels mean'],
      ['take', 'Take'],
    ],
  },
  proofread: {
    text: 'That is saved. The focus stops at each doubt, marked in amber. Read down to it, mend what is wrong with the keys below, and take the rest.',
    tries: [
      ['why', 'Ask why'],
      ['take', 'Take'],
    ],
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
  return leftToTake(screen, screen.onScreen).obstacle === undefined ? 'finish' : 'proofread';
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
