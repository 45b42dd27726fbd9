// What the last frame showed of the review. A key acts on this, and the log's `shown` comes from it.

import type { Span } from '../api/types';
import { spanKey } from '../review/text';
import { likeliestAim } from './linking';
import { NO_OFFER, type Offer, type Offers } from './offers';
import type { DeskState } from './state.svelte';

export interface PaintedReview {
  review: string;
  round: number;
  /** The clauses that were in view, each with as much of its offer as was drawn. */
  offers: Offers;
  /** The `spanKey` of each clause that has been in view so far, or was labelled in an earlier visit. */
  met: ReadonlySet<string>;
  /** The focused clause's `spanKey`. */
  focus: string;
  /** Whether its link was being drawn, with the shortlist beside the targets. */
  isLinking: boolean;
  /** The link being drawn, or else the one that the buttons under the review named. */
  aim: { target: Span; type: string } | null;
}

export function isPaintedReview(onScreen: object | null): onScreen is PaintedReview {
  return onScreen !== null && 'offers' in onScreen;
}

/** A chip is a little lower than its line. */
const SLACK = 2;

/** Measures the sheet. A clause is in view when all of its first line is, margins and all. */
export function measure(desk: DeskState, scroller: HTMLElement): PaintedReview {
  const view = scroller.getBoundingClientRect();
  const offers = new Map<string, Offer>();
  for (const margin of scroller.querySelectorAll<HTMLElement>('[data-margin]')) {
    const { top, bottom, right } = margin.getBoundingClientRect();
    if (Math.max(view.top - top, bottom - view.bottom, right - view.right) > SLACK) continue;
    const index = Number(margin.dataset.margin);
    const offer = desk.offer(index);
    offers.set(spanKey(desk.span(index)), {
      ...(margin.parentElement?.querySelector('.suggested') ? offer : NO_OFFER),
      link: margin.querySelector('[data-link=proposed]') ? offer.link : null,
      shortlist: [],
    });
  }
  const { mode } = desk;
  const byKey = mode.kind === 'label' ? likeliestAim(desk, desk.offer()) : undefined;
  const aim = mode.kind === 'link' ? mode : byKey;
  return {
    review: desk.view.review,
    round: desk.shownRound.number,
    offers,
    met: new Set([...(desk.onScreen?.met ?? desk.labelledBefore), ...offers.keys()]),
    focus: spanKey(desk.clause),
    isLinking: mode.kind === 'link',
    aim: aim ? { target: desk.span(aim.target), type: aim.type } : null,
  };
}

/** What is clicked was seen, though the edge of the sheet may cut through its line. */
export function pointAt(desk: DeskState, index: number): void {
  const [painted, key] = [desk.onScreen, spanKey(desk.span(index))];
  if (!painted || painted.offers.has(key)) return;
  const offer = desk.mode.kind === 'label' ? desk.offer(index) : NO_OFFER;
  desk.onScreen = { ...painted, offers: new Map(painted.offers).set(key, offer) };
}
