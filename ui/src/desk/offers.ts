import type { RoundView, Shown, Suggestions, Sureness } from '../api/types';
import { spanKey } from '../review/text';

/** What the screen proposes for one clause. */
export interface Offer {
  /** Null once the clause has a label. */
  label: Shown | null;
  sureness: Sureness;
  /** Given only beside a label that is unsure. */
  runnerUp: Shown | null;
  /** Null until the clause has a label, and once its link is decided. */
  link: Shown | null;
  /** The likeliest links, which show only while one is being drawn. */
  shortlist: Shown[];
}

/** By `spanKey`. A map is never changed, so a key press can keep the one that it saw. */
export type Offers = ReadonlyMap<string, Offer>;

export const NO_OFFERS: Offers = new Map();
const NO_LABEL = { label: null, sureness: 'likely', runnerUp: null } as const;
export const NO_OFFER: Offer = { ...NO_LABEL, link: null, shortlist: [] };

export function isConfident(offer: Offer): offer is Offer & { label: Shown } {
  return offer.label !== null && offer.sureness === 'confident';
}

/** The focused clause, and what it has been showing. */
export interface Held {
  key: string;
  offer: Offer;
}

/** The suggestions for what is undecided. Those on the `held` clause don't change. */
export function offersFor(round: RoundView, suggestions: Suggestions, held?: Held): Offers {
  const fresh = new Map(suggestions.clauses.map((entry) => [spanKey(entry.clause), entry]));
  const keys = round.clauses.map(spanKey);
  const known = new Set(keys);
  const linked = new Set(round.links.map((link) => link.source));
  const pointsAtClause = (link: Shown | null | undefined): link is Shown =>
    link?.target !== undefined && known.has(spanKey(link.target));

  const offers = new Map<string, Offer>();
  keys.forEach((key, index) => {
    const entry = fresh.get(key);
    const frozen = held?.key === key ? held.offer : NO_OFFER;
    const labelled = round.labels[index] != null;
    const linkIsOpen =
      labelled && !linked.has(index) && !round.refused[index] && round.status !== 'finished';
    const proposed = pointsAtClause(frozen.link)
      ? { link: frozen.link, links: frozen.shortlist }
      : { link: entry?.link_proposed ? entry.links[0] : null, links: entry?.links ?? [] };
    const latest = entry && {
      label: entry.label,
      sureness: entry.sureness,
      runnerUp: entry.sureness === 'unsure' ? entry.runner_up : null,
    };
    const suggested = frozen.label ? frozen : (latest ?? NO_LABEL);
    offers.set(key, {
      ...(labelled ? NO_LABEL : suggested),
      link: linkIsOpen && pointsAtClause(proposed.link) ? proposed.link : null,
      shortlist: proposed.links.filter(pointsAtClause),
    });
  });
  return offers;
}
