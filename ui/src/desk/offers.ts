// What the screen proposes for each clause, and what in that is in doubt.

import type { Link, Shown, Span } from '../api/types';
import { labelOf } from '../review/scheme';
import { spanKey } from '../review/text';
import type { DeskState } from './state.svelte';

/**
 * A clause is in doubt where the chance that its label is right is below the first, or that of its
 * label and its link together is below the second. `crates/suggest/src/decode/advisor.rs` has the
 * same numbers.
 */
const SURE_LABEL = 0.84;
const SURE = 0.55;

/** What the screen proposes for one clause. */
export interface Offer {
  /** Null once the clause has a label. */
  label: Shown | null;
  /** Given only beside a label that is in doubt. */
  runnerUp: Shown | null;
  /** For the clause's label, given or suggested. Null once its link is decided. */
  link: Shown | null;
  /** The likeliest links, whether or not one is proposed. */
  shortlist: Shown[];
  /** The part that is likeliest to be wrong, where the whole is in doubt. */
  doubt: 'label' | 'link' | null;
  /** Nothing in it is in doubt, nor are its cuts, so the focus need not stop here. */
  isSure: boolean;
}

/** By `spanKey`. A map is never changed, so a key press can keep the one that it saw. */
export type Offers = ReadonlyMap<string, Offer>;

export const NO_OFFER: Offer = {
  label: null,
  runnerUp: null,
  link: null,
  shortlist: [],
  doubt: null,
  isSure: false,
};

export function proposes({ label, link }: Offer): boolean {
  return label !== null || link !== null;
}

/** The suggestions for what is undecided. */
export function offersOf(desk: DeskState): Offers {
  const { round, view, advice, looks } = desk;
  const indexes = new Map(round.clauses.map((span, index) => [spanKey(span), index]));
  const targetOf = ({ target }: Shown) => target && indexes.get(spanKey(target));
  const linked = new Set(round.links.map(({ source }) => source));
  const lastLinks = new Map(view.last_round?.links.map((link) => [link.source, link]));
  const entries = round.clauses.map((span) => advice.get(spanKey(span)));
  // A doubted clause offers what the model says without seeing the label that it doubts.
  const dissent = new Map(looks.map(({ clause, shown }) => [spanKey(clause), shown]));
  const suggested = round.clauses.map((span, index) =>
    round.labels[index] === null ? (dissent.get(spanKey(span)) ?? entries[index]?.label) : null,
  );
  const labels = round.labels.map((own, index) => own ?? suggested[index]?.value ?? null);

  function offerAt(span: Span, index: number): Offer {
    const [entry, label] = [entries[index], suggested[index] ?? null];
    const shortlist = (entry?.links ?? []).filter((link) => {
      const target = targetOf(link);
      return target !== undefined && desk.mayLink(labels[index] ?? null, labels[target] ?? null);
    });
    const isLinkOpen = !linked.has(index) && !round.refused[index] && round.status !== 'finished';
    const [best] = shortlist;
    const isProposed = isLinkOpen && entry?.link_proposed && best && best === entry.links[0];
    // A second look is at labels. It keeps the links that still stand.
    const link = isProposed && (looks.length === 0 || !label) ? best : null;
    const offer = { ...NO_OFFER, label, link, shortlist };
    if (!proposes(offer) || looks.length > 0) return offer;

    const needsLink = labelOf(desk.scheme, labels[index])?.needs_link;
    const noLink = needsLink ? 0 : shortlist.reduce((rest, { confidence }) => rest - confidence, 1);
    let [ofLabel, ofLink] = [label?.confidence ?? 1, isLinkOpen ? (link?.confidence ?? noLink) : 1];
    const lastLabel = view.last_round?.labels[index];
    if (lastLabel && label && label.value !== lastLabel) ofLabel = -1;
    if (lastLabel && isLinkOpen && !isSameLink(link, lastLinks.get(index))) ofLink = 0;
    const isSure = ofLabel >= SURE_LABEL && ofLabel * ofLink >= SURE;
    const doubt = isSure ? null : ofLabel <= ofLink ? 'label' : 'link';
    const runnerUp = doubt === 'label' ? (entry?.runner_up ?? null) : null;
    const isCutInDoubt = label !== null && !lastLabel && desk.doubtfulCuts.has(spanKey(span));
    return { ...offer, doubt, runnerUp, isSure: isSure && !isCutInDoubt };
  }

  function isSameLink(shown: Shown | null, link: Link | undefined): boolean {
    return shown ? shown.value === link?.type && targetOf(shown) === link.target : !link;
  }

  return new Map(round.clauses.map((span, index) => [spanKey(span), offerAt(span, index)]));
}
