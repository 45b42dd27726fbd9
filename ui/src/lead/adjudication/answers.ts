// How an answer that nobody gave fits into its review's argument.

import type { Scheme } from '../../api/types';
import { inUse, labelName, labelOf, mayLink } from '../../review/scheme';
import type { Answer, PendingDecision } from './decisions';

type Setting = Pick<PendingDecision, 'clause' | 'labels' | 'links'>;

function leadsBack({ clause, links }: Setting, target: number): boolean {
  let at: number | undefined = target;
  for (let steps = 0; at !== undefined && at !== clause && steps <= links.length; steps++) {
    at = links.find(({ source }) => source === at)?.target;
  }
  return at === clause;
}

/** The clauses that the rules let this one point at, were it to have the label. */
export function targetsFor(scheme: Scheme, setting: Setting, label: string): number[] {
  return setting.labels.flatMap((other, target) =>
    mayLink(scheme, label, other) && !leadsBack(setting, target) ? [target] : [],
  );
}

/** The nearest earlier clause that the rules allow, else the nearest later one. */
export function nearestLink(scheme: Scheme, setting: Setting, label: string): Answer['link'] {
  const targets = targetsFor(scheme, setting, label);
  const target = targets.findLast((target) => target < setting.clause) ?? targets[0];
  const type = inUse(scheme.link_types)[0]?.id;
  return target === undefined || type === undefined ? null : { target, type };
}

/** Keeps a link that still fits. One that doesn't, or is needed and lacking, goes to the nearest. */
export function relabel(scheme: Scheme, setting: Setting, { link }: Answer, label: string): Answer {
  if (link && targetsFor(scheme, setting, label).includes(link.target)) return { label, link };
  const wantsLink = link !== null || labelOf(scheme, label)?.needs_link;
  const nearest = wantsLink ? nearestLink(scheme, setting, label) : null;
  return { label, link: nearest && { ...nearest, type: link?.type ?? nearest.type } };
}

/** Where the answer clashes with the rest of gold. Gold is unfinished while a clash remains. */
export function clashOf(scheme: Scheme, setting: Setting, { label, link }: Answer): string | null {
  const { clause, labels, links } = setting;
  const { at_most: most = null, needs_link: needsLink = false } = labelOf(scheme, label) ?? {};
  const name = labelName(scheme, label);
  const rival = labels.flatMap((other, index) =>
    other === label && index !== clause ? index : [],
  );
  if (most !== null && rival[0] !== undefined && rival.length >= most) {
    return `Clause ${rival[0] + 1} is ${name} too, and the scheme allows ${most}.`;
  }
  if (needsLink && !link) return `${name} needs a link.`;
  if (link && !targetsFor(scheme, setting, label).includes(link.target)) {
    return `As gold stands, ${name} can’t link to clause ${link.target + 1}.`;
  }
  const orphan = links.find(
    ({ source, target }) => target === clause && !mayLink(scheme, labels[source] ?? null, label),
  );
  return orphan ? `Clause ${orphan.source + 1} links here, and can’t link to ${name}.` : null;
}
