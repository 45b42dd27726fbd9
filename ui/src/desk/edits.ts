// The edits that the desk sends. Each says which suggestion was on screen when the key went down.

import type { Edit, Via } from '../api/types';
import type { InputSnapshot } from '../keys/command';
import type { Aim } from './aims';
import type { Offer } from './offers';
import type { DeskState } from './state.svelte';

export function labelEdit(
  desk: DeskState,
  index: number,
  label: string | null,
  via: Via,
  seen: Offer,
): Edit {
  return { edit: 'label', clause: desk.span(index), label, via, shown: seen.label };
}

export function linkEdit(
  desk: DeskState,
  index: number,
  aim: Aim | null,
  via: Via,
  seen: Offer,
): Edit {
  const to = aim && { target: desk.span(aim.target), type: aim.type };
  return { edit: 'link', source: desk.span(index), to, via, shown: seen.link };
}

/** Whether a key could see all of the focused run. If not, it is ignored. */
export function sawRun(desk: DeskState, snapshot: InputSnapshot): boolean {
  const saw = desk.run.every((index) => desk.saw(snapshot, index));
  if (!saw) desk.ignoreKey();
  return saw;
}
