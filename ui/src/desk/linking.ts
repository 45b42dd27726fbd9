import type { Edit, Shown, Via } from '../api/types';
import { counted } from '../shell/wording';
import { advance } from './advance';
import type { Moment, Offer } from './offers';
import { inUse, mayLink } from './scheme';
import type { DeskState } from './state.svelte';

export const TARGET_KEYS = Array.from('1234567890');

interface Aim {
  target: number;
  type: string;
}

export function linkEdit(
  desk: DeskState,
  aim: Aim | null,
  via: Via,
  shown: Shown | null,
  source = desk.focus,
): Edit {
  const to = aim && { target: desk.span(aim.target), type: aim.type };
  return { edit: 'link', source: desk.span(source), to, via, shown };
}

function aimOf(desk: DeskState, link: Shown | null | undefined): Aim | undefined {
  const target = desk.indexOf(link?.target);
  return link && target >= 0 ? { target, type: link.value } : undefined;
}

/** The focused clause's link, else the suggestion, else the rules' default. */
export function likeliestAim(desk: DeskState, offer: Offer): Aim | undefined {
  const target = desk.view.default_targets[desk.focus];
  const type = inUse(desk.scheme.link_types)[0]?.id;
  const isUsable = target != null && type !== undefined && isAllowedTarget(desk, target);
  const byRule = isUsable ? { target, type } : undefined;
  return desk.link ?? aimOf(desk, offer.link) ?? aimOf(desk, offer.shortlist[0]) ?? byRule;
}

export function isAllowedTarget(desk: DeskState, target: number): boolean {
  const { labels } = desk.round;
  const allowed = mayLink(desk.scheme, labels[desk.focus] ?? null, labels[target] ?? null);
  return allowed && target !== desk.focus;
}

/** The targets that have a key, in reading order. */
export function numberedTargets(desk: DeskState): number[] {
  if (desk.round.labels[desk.focus] == null) return [];
  const allowed = [...desk.round.clauses.keys()].filter((index) => isAllowedTarget(desk, index));
  return allowed.slice(0, TARGET_KEYS.length);
}

/** The targets that the rules allow. Where they allow none, any: a rule can be overridden. */
function targets(desk: DeskState, any = false): number[] {
  const others = [...desk.round.clauses.keys()].filter((index) => index !== desk.focus);
  const allowed = others.filter((index) => isAllowedTarget(desk, index));
  return any || allowed.length === 0 ? others : allowed;
}

/** A proposal that the key saw, else the latest, which may know a label that was just given. */
function offerToUse(desk: DeskState, moment: Moment): Offer {
  const seen = desk.seen(moment);
  return seen.link ? seen : desk.offer();
}

export function startLink(desk: DeskState, moment: Moment, type?: string): void {
  const offer = offerToUse(desk, moment);
  const aim = likeliestAim(desk, offer);
  const choices = targets(desk);
  const target = aim?.target ?? choices.findLast((index) => index < desk.focus) ?? choices[0];
  type ??= aim?.type ?? inUse(desk.scheme.link_types)[0]?.id;
  if (type === undefined) return desk.workspace.status.say('This scheme has no link types.');
  if (target === undefined) return desk.workspace.status.say('There is no clause to link to.');
  desk.mode = { kind: 'link', target, type, shortlist: offer.shortlist };
}

export function moveTarget(desk: DeskState, step: 1 | -1, any = false): void {
  const { mode } = desk;
  if (mode.kind !== 'link') return;
  const choices = step > 0 ? targets(desk, any) : targets(desk, any).reverse();
  const target = choices.find((index) => (index - mode.target) * step > 0);
  if (target !== undefined) desk.mode = { ...mode, target };
}

export function cycleShortlist(desk: DeskState, step: 1 | -1): void {
  const { mode } = desk;
  if (mode.kind !== 'link') return;
  const listed = mode.shortlist.flatMap((link) => aimOf(desk, link) ?? []);
  const aims =
    listed.length > 1 ? listed : targets(desk).map((target) => ({ target, type: mode.type }));
  desk.mode = { ...mode, ...cycle(aims, (aim) => aim.target === mode.target, step) };
}

export function cycleType(desk: DeskState, step: 1 | -1): void {
  const { mode } = desk;
  if (mode.kind !== 'link') return;
  const type = cycle(inUse(desk.scheme.link_types), ({ id }) => id === mode.type, step);
  if (type) desk.mode = { ...mode, type: type.id };
}

function cycle<T>(items: T[], isCurrent: (item: T) => boolean, step: 1 | -1): T | undefined {
  const current = items.findIndex(isCurrent);
  return items.at(current < 0 ? 0 : (current + step) % items.length);
}

/** Commits the link that is being drawn, with whatever `choice` changes. */
export async function commitLink(desk: DeskState, moment: Moment, choice: Partial<Aim> = {}) {
  const { mode } = desk;
  if (mode.kind !== 'link' || choice.target === desk.focus) return;
  const aim = { target: choice.target ?? mode.target, type: choice.type ?? mode.type };
  const sawShortlist = moment.review === desk.view.review && moment.linking === desk.focus;
  const shown = sawShortlist ? (mode.shortlist[0] ?? null) : desk.seen(moment).link;
  const taken = choice.type === undefined && isSame(aim, aimOf(desk, shown));
  desk.mode = { kind: 'label' };
  await setLink(desk, moment, aim, taken ? 'accepted' : 'chosen', shown);
  advance(desk);
}

/** Retypes the focused clause's link, or gives it the likeliest target with this type. */
export async function linkAs(desk: DeskState, moment: Moment, type: string) {
  const hadLink = desk.link !== undefined;
  const target = likeliestAim(desk, offerToUse(desk, moment))?.target;
  if (target === undefined) return startLink(desk, moment, type);
  await setLink(desk, moment, { target, type }, 'chosen', desk.seen(moment).link);
  if (!hadLink) advance(desk);
}

/** Links to a numbered target, with the likeliest type or else with the other of the first two. */
export async function linkTo(desk: DeskState, moment: Moment, place: number, otherType: boolean) {
  const { status } = desk.workspace;
  const [first, second] = inUse(desk.scheme.link_types).map(({ id }) => id);
  const target = numberedTargets(desk)[place];
  if (first === undefined) return status.say('This scheme has no link types.');
  if (desk.round.labels[desk.focus] === null) return status.say('Label the clause first.');
  if (target === undefined) return status.say(`This clause has no target ${place + 1}.`);

  const offer = offerToUse(desk, moment);
  const listed = offer.shortlist.find((link) => desk.indexOf(link.target) === target);
  const likeliest = (listed ?? offer.link)?.value ?? first;
  const other = likeliest === first ? (second ?? first) : first;
  const hadLink = desk.link !== undefined;
  const aim = { target, type: otherType ? other : likeliest };
  await setLink(desk, moment, aim, 'chosen', desk.seen(moment).link);
  if (!hadLink) advance(desk);
}

export async function takeLink(desk: DeskState, moment: Moment, link: Shown) {
  const aim = aimOf(desk, link);
  if (!aim) return;
  await setLink(desk, moment, aim, 'accepted', link);
  advance(desk);
}

export async function takeAllLinks(desk: DeskState, moment: Moment) {
  const edits = desk.round.clauses.flatMap((source, index): Edit[] => {
    const shown = desk.seen(moment, index).link;
    const isLinked = desk.round.links.some((link) => link.source === index);
    if (!shown?.target || isLinked || desk.indexOf(shown.target) < 0) return [];
    const to = { target: shown.target, type: shown.value };
    return [{ edit: 'link', source, to, via: 'bulk', shown }];
  });
  if (edits.length === 0) return desk.workspace.status.say('No links are proposed.');
  await desk.commit(edits, moment);
  advance(desk);
  desk.workspace.status.say(`Took ${counted(edits.length, 'link')}.`);
}

/** Removes the link, or turns down the proposed one and moves on. Both are recorded. */
export async function unlink(desk: DeskState, moment: Moment) {
  const hadLink = desk.link !== undefined;
  const shown = desk.seen(moment).link;
  desk.mode = { kind: 'label' };
  if (hadLink || shown) await desk.commit([linkEdit(desk, null, 'chosen', shown)], moment);
  desk.decline();
  if (!hadLink) advance(desk);
}

async function setLink(desk: DeskState, moment: Moment, aim: Aim, via: Via, shown: Shown | null) {
  const hasProblem = [...desk.round.conflicts, ...desk.round.breaches].some(
    ({ clause }) => clause === desk.focus,
  );
  if (isSame(aim, desk.link) && !hasProblem) return;
  await desk.commit([linkEdit(desk, aim, via, shown)], moment);
}

function isSame(aim: Aim, other: Aim | undefined): boolean {
  return aim.target === other?.target && aim.type === other.type;
}
