import type { Edit, Shown, Via } from '../api/types';
import type { InputSnapshot } from '../keys/command';
import { counted } from '../parts/wording';
import { inUse } from '../review/scheme';
import { spanKey } from '../review/text';
import { advance } from './advance';
import { NO_OFFER, type Offer } from './offers';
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
  const allowed = desk.mayLink(labels[desk.focus] ?? null, labels[target] ?? null);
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

/** What was on screen when the key went down, if the same clause had the focus then. */
function paintedWithFocus(desk: DeskState, snapshot: InputSnapshot) {
  const painted = desk.painted(snapshot);
  return painted?.focus === spanKey(desk.clause) ? painted : null;
}

/** Scrolling from the focused clause to its target may have taken the clause itself out of view. */
function sawSource(desk: DeskState, snapshot: InputSnapshot): boolean {
  return desk.saw(snapshot) || paintedWithFocus(desk, snapshot)?.isLinking === false;
}

/** A proposal names its target by number, which means nothing until that clause has been read. */
function hadSeen(desk: DeskState, snapshot: InputSnapshot, target: number): boolean {
  return desk.painted(snapshot)?.met.has(spanKey(desk.span(target))) ?? false;
}

/** Drawing a link shows its target, but would change the meaning of any keys that wait. */
function showTarget(desk: DeskState, snapshot: InputSnapshot, aim: Aim): void {
  if (desk.services.actions.queue.waiting > 0) desk.ignoreKey();
  else startLink(desk, snapshot, aim);
}

/** The likeliest aim, if the key could know it: it was on screen, or it follows from the rules. */
function knownAim(desk: DeskState, snapshot: InputSnapshot): Aim | undefined {
  const drawn = desk.link ?? aimOf(desk, desk.seen(snapshot).link);
  if (drawn) return drawn;
  const named = paintedWithFocus(desk, snapshot)?.aim;
  const target = desk.indexOf(named?.target);
  if (named && target >= 0 && isAllowedTarget(desk, target)) return { target, type: named.type };
  const byRule = desk.view.suggestions.clauses.length === 0 && likeliestAim(desk, NO_OFFER);
  return byRule && desk.saw(snapshot, byRule.target) ? byRule : undefined;
}

export function startLink(
  desk: DeskState,
  snapshot: InputSnapshot,
  choice: Partial<Aim> = {},
): void {
  const known = knownAim(desk, snapshot);
  const aim = known ?? likeliestAim(desk, desk.offer());
  const choices = targets(desk);
  const nearest = choices.findLast((index) => index < desk.focus) ?? choices[0];
  const { target = nearest, type = inUse(desk.scheme.link_types)[0]?.id } = { ...aim, ...choice };
  if (type === undefined) return desk.status.show('This scheme has no link types.');
  if (target === undefined) return desk.status.show('There is no clause to link to.');
  const seen = sawSource(desk, snapshot) ? desk.seen(snapshot) : null;
  const { shortlist } = desk.offer();
  desk.mode = { kind: 'link', target, type, shortlist, seen, isForeseen: aim === known };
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
  const aim = cycle(aims, ({ target }) => target === mode.target, step);
  desk.mode = { ...mode, ...aim, isForeseen: mode.isForeseen && listed.length <= 1 };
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
export async function commitLink(
  desk: DeskState,
  snapshot: InputSnapshot,
  choice: Partial<Aim> = {},
) {
  const { mode } = desk;
  if (mode.kind !== 'link' || choice.target === desk.focus) return;
  const aim = { target: choice.target ?? mode.target, type: choice.type ?? mode.type };
  const painted = paintedWithFocus(desk, snapshot);
  const wasDrawn = painted?.isLinking && desk.indexOf(painted.aim?.target) === aim.target;
  const isKnown = mode.isForeseen || wasDrawn || choice.target !== undefined;
  const sawEnds = (mode.seen !== null || desk.saw(snapshot)) && desk.saw(snapshot, aim.target);
  if (!isKnown || !sawEnds) return desk.ignoreKey();

  const [likeliest = null] = mode.shortlist;
  const listed = aimOf(desk, likeliest);
  const sawListed = painted?.isLinking && listed && desk.saw(snapshot, listed.target);
  const shown = mode.seen?.link ?? (sawListed ? likeliest : null);
  const taken = choice.type === undefined && isSame(aim, aimOf(desk, shown));
  desk.mode = { kind: 'label' };
  await setLink(desk, snapshot, aim, taken ? 'accepted' : 'chosen', shown);
  advance(desk);
}

/** Retypes the focused clause's link, or gives it the likeliest target with this type. */
export async function linkAs(desk: DeskState, snapshot: InputSnapshot, type: string) {
  const hadLink = desk.link !== undefined;
  if (!desk.saw(snapshot)) return desk.ignoreKey();
  const target = knownAim(desk, snapshot)?.target;
  if (target === undefined) {
    return likeliestAim(desk, desk.offer())
      ? desk.ignoreKey()
      : startLink(desk, snapshot, { type });
  }
  if (!hadSeen(desk, snapshot, target)) return showTarget(desk, snapshot, { target, type });
  await setLink(desk, snapshot, { target, type }, 'chosen', desk.seen(snapshot).link);
  if (!hadLink) advance(desk);
}

/** Links to a numbered target, with the type that is proposed or else the first, or with the other. */
export async function linkTo(
  desk: DeskState,
  snapshot: InputSnapshot,
  place: number,
  otherType: boolean,
) {
  const { status } = desk;
  const [first, second] = inUse(desk.scheme.link_types).map(({ id }) => id);
  const target = numberedTargets(desk)[place];
  if (first === undefined) return status.show('This scheme has no link types.');
  if (desk.round.labels[desk.focus] === null) return status.show('Label the clause first.');
  if (target === undefined) return status.show(`This clause has no target ${place + 1}.`);

  const shown = desk.seen(snapshot).link;
  const usual = shown?.value ?? first;
  const other = usual === first ? (second ?? first) : first;
  const aim = { target, type: otherType ? other : usual };
  if (!sawSource(desk, snapshot)) return desk.ignoreKey();
  if (!desk.saw(snapshot, target)) return showTarget(desk, snapshot, aim);
  const hadLink = desk.link !== undefined;
  await setLink(desk, snapshot, aim, 'chosen', shown);
  if (!hadLink) advance(desk);
}

export async function takeLink(desk: DeskState, snapshot: InputSnapshot, link: Shown) {
  const aim = aimOf(desk, link);
  if (!aim) return;
  if (!hadSeen(desk, snapshot, aim.target)) return showTarget(desk, snapshot, aim);
  await setLink(desk, snapshot, aim, 'accepted', link);
  advance(desk);
}

/** Takes, as one decision, the proposed links that were in view when the key went down. */
export async function takeAllLinks(desk: DeskState, snapshot: InputSnapshot) {
  const edits = [...desk.round.clauses.keys()].flatMap((index) => {
    const shown = desk.seen(snapshot, index).link;
    const aim = aimOf(desk, shown);
    const isLinked = desk.round.links.some((link) => link.source === index);
    if (!aim || isLinked || !hadSeen(desk, snapshot, aim.target)) return [];
    return linkEdit(desk, aim, 'bulk', shown, index);
  });
  if (edits.length === 0) {
    return desk.status.show('No link in view is proposed to a clause that you have seen.');
  }
  await desk.commit(edits, snapshot);
  advance(desk);
  desk.status.show(`Took ${counted(edits.length, 'link')}.`);
}

/** Removes the link, or turns down the proposed one and moves on. Neither is proposed again. */
export async function unlink(desk: DeskState, snapshot: InputSnapshot) {
  const { mode } = desk;
  const seen = desk.saw(snapshot) ? desk.seen(snapshot) : null;
  const offer = (mode.kind === 'link' ? mode.seen : null) ?? seen;
  if (!offer) return desk.ignoreKey();
  const hadLink = desk.link !== undefined;
  desk.mode = { kind: 'label' };
  if (hadLink || offer.link || desk.isLinkOpen()) {
    await desk.commit([linkEdit(desk, null, 'chosen', offer.link)], snapshot);
  }
  if (!hadLink) advance(desk);
}

async function setLink(
  desk: DeskState,
  snapshot: InputSnapshot,
  aim: Aim,
  via: Via,
  shown: Shown | null,
) {
  const hasProblem = [...desk.round.conflicts, ...desk.round.breaches].some(
    ({ clause }) => clause === desk.focus,
  );
  if (isSame(aim, desk.link) && !hasProblem) return;
  await desk.commit([linkEdit(desk, aim, via, shown)], snapshot);
}

function isSame(aim: Aim, other: Aim | undefined): boolean {
  return aim.target === other?.target && aim.type === other.type;
}
