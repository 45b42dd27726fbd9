// Keeps what the lead has written and not yet saved, in case the window closes first.

import { untrack } from 'svelte';
import type { TypedText } from '../../services/typed.svelte';
import type { Place } from '../adjudication/decisions';
import type { LeadState } from './lead.svelte';

/** Call it in an effect, which then owns those that it starts. */
export function keepDrafts(lead: LeadState, typed: TypedText): void {
  function keep(key: string, draft: { value: unknown; changed: boolean }) {
    const kept = untrack(() => typed.get(key));
    if (kept !== undefined) draft.value = JSON.parse(kept);
    $effect(() => typed.set(key, draft.changed ? JSON.stringify(draft.value) : undefined));
  }

  keep('scheme', lead.scheme);
  keep('guidelines', lead.guidelines);
  keep('card', lead.card);
  $effect(() => {
    if (lead.inspection) keep(`explanation ${lead.inspection.review}`, lead.explanation);
  });

  const reasonKey = ({ review, clause }: Place) => `ruling ${review} ${clause}`;
  $effect(() => {
    const { decision, reason } = lead.gold.adjudication ?? {};
    if (!decision || !reason) return;
    const field = typed.field(reasonKey(decision));
    untrack(() => (reason.text ||= field.text));
    $effect(() => void (field.text = reason.text));
  });
  $effect(() => {
    const last = lead.gold.adjudication?.history.at(-1);
    if (last?.ruled) typed.set(reasonKey(last.decision));
  });
}
