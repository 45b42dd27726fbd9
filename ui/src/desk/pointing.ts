// What a click on a clause's line does, in each mode.

import { label, takeSuggestion } from './labelling';
import { commitLink, startLink } from './linking';
import type { Moment } from './offers';
import type { DeskState } from './state.svelte';

export async function clickClause(desk: DeskState, index: number, moment: Moment) {
  const { kind } = desk.mode;
  if (kind === 'link') return commitLink(desk, moment, { target: index });
  // A note that is being written stays with its clause.
  if (kind === 'write' || index === desk.focus) return;
  if (kind === 'split') desk.mode = { kind: 'label' };
  desk.moveTo(index);
}

export async function clickLabel(desk: DeskState, index: number, moment: Moment) {
  if (desk.mode.kind !== 'label') return clickClause(desk, index, moment);
  desk.moveTo(index);
  // A key ahead of this click may have labelled the clause.
  if (desk.round.labels[index] === null) await takeSuggestion(desk, moment);
}

export async function clickRunnerUp(desk: DeskState, index: number, moment: Moment) {
  if (desk.mode.kind !== 'label') return clickClause(desk, index, moment);
  desk.moveTo(index);
  const { runnerUp } = desk.seen(moment);
  if (runnerUp && desk.round.labels[index] === null) await label(desk, moment, runnerUp.value);
}

export async function clickLink(desk: DeskState, index: number, moment: Moment) {
  if (desk.mode.kind !== 'label') return clickClause(desk, index, moment);
  desk.moveTo(index);
  if (desk.seen(moment).link) await takeSuggestion(desk, moment);
  else startLink(desk, moment);
}
