// What a click on a clause's line does, in each mode.

import type { InputSnapshot } from '../keys/command';
import { label, takeSuggestion } from './labelling';
import { commitLink, startLink } from './linking';
import type { DeskState } from './state.svelte';

export async function clickClause(desk: DeskState, index: number, snapshot: InputSnapshot) {
  const { kind } = desk.mode;
  if (kind === 'link') return commitLink(desk, snapshot, { target: index });
  // A note that is being written stays with its clause.
  if (kind === 'write' || index === desk.focus) return;
  if (kind === 'split') desk.mode = { kind: 'label' };
  desk.moveTo(index);
}

export async function clickLabel(desk: DeskState, index: number, snapshot: InputSnapshot) {
  if (desk.mode.kind !== 'label') return clickClause(desk, index, snapshot);
  desk.moveTo(index);
  // A key ahead of this click may have labelled the clause.
  if (desk.round.labels[index] === null) await takeSuggestion(desk, snapshot);
}

export async function clickRunnerUp(desk: DeskState, index: number, snapshot: InputSnapshot) {
  if (desk.mode.kind !== 'label') return clickClause(desk, index, snapshot);
  desk.moveTo(index);
  const { runnerUp } = desk.seen(snapshot);
  if (runnerUp && desk.round.labels[index] === null) await label(desk, snapshot, runnerUp.value);
}

export async function clickLink(desk: DeskState, index: number, snapshot: InputSnapshot) {
  if (desk.mode.kind !== 'label') return clickClause(desk, index, snapshot);
  desk.moveTo(index);
  if (desk.seen(snapshot).link) await takeSuggestion(desk, snapshot);
  else startLink(desk, snapshot);
}
