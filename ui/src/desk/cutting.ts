// Mending where a review is cut: splitting, merging, moving a cut, and trimming a clause's edges.

import type { Edit, LikelyCut, Span } from '../api/types';
import type { InputSnapshot } from '../keys/command';
import { spanKey } from '../review/text';
import type { DeskState } from './state.svelte';

const LOCKED = 'The lead has locked the cuts in this stage. Flag a clause that is cut wrongly.';

/**
 * A place is in doubt where the splitter's probability is this near a half.
 * `crates/experiments/src/simulate/screen.rs` has the same number.
 */
const CUT_DOUBT = 0.2;

/** A clause whose edges are being moved. It will run from `words[start]` to `words[end]`. */
export interface Cutting {
  kind: 'cut';
  /** What becomes of the words after it: a new clause, the next clause's, or nobody's. */
  tool: 'split' | 'move' | 'trim';
  clause: number;
  words: Span[];
  start: number;
  end: number;
  /** The one that the arrows move. */
  edge: 'start' | 'end';
}

/**
 * By `spanKey`, the places that the splitter nearly cut inside a clause, and the start of the next
 * where it nearly didn't. A place that the annotator has changed is in doubt no more.
 */
export function doubtfulCuts(clauses: Span[], likely: LikelyCut[]): Map<string, number[]> {
  const doubts = new Map<string, number[]>();
  for (const { at, probability } of likely) {
    if (Math.abs(probability - 0.5) > CUT_DOUBT) continue;
    const clause = clauses.find(({ start, end }, index) =>
      probability > 0.5 ? clauses[index + 1]?.start === at : start < at && at < end,
    );
    if (clause) doubts.set(spanKey(clause), [...(doubts.get(spanKey(clause)) ?? []), at]);
  }
  return doubts;
}

/** The places inside a span, the likeliest first. */
function likelyIn(desk: DeskState, { start, end }: Span): number[] {
  const inside = desk.likelyCuts.filter(({ at }) => start < at && at < end);
  return inside.sort((a, b) => b.probability - a.probability).map(({ at }) => at);
}

/** Where the focused clause is marked for a split. */
export function markedCut(desk: DeskState): number | undefined {
  return desk.mode.kind === 'label' ? likelyIn(desk, desk.clause)[0] : undefined;
}

function isLocked(desk: DeskState): boolean {
  if (desk.view.brief.cuts_locked) desk.status.show(LOCKED);
  return desk.view.brief.cuts_locked;
}

/** The words from the first of these points to the last. Each point, and each likely cut, parts two. */
function wordsBetween(desk: DeskState, ...points: number[]): Span[] {
  const whole = { start: Math.min(...points), end: Math.max(...points) };
  const edges = [...points, ...likelyIn(desk, whole)].sort((a, b) => a - b);
  return edges.flatMap((start, at) => desk.text.words({ start, end: edges[at + 1] ?? start }));
}

const lastBefore = (words: Span[], point: number) => words.findLastIndex((w) => w.start < point);

export function startSplit(desk: DeskState): void {
  if (isLocked(desk)) return;
  const words = wordsBetween(desk, desk.clause.start, desk.clause.end);
  if (words.length < 2) return desk.status.show('A clause of one word can’t be split.');
  const [at] = likelyIn(desk, desk.clause);
  const end = at === undefined ? Math.floor(words.length / 2) - 1 : lastBefore(words, at);
  desk.moveTo(desk.focus);
  desk.mode = { kind: 'cut', tool: 'split', clause: desk.focus, words, start: 0, end, edge: 'end' };
}

export async function splitAtMark(desk: DeskState, snapshot: InputSnapshot) {
  if (isLocked(desk)) return;
  const [at, painted] = [markedCut(desk), desk.painted(snapshot)];
  if (at === undefined) return startSplit(desk);
  if (painted?.cut !== at || !desk.saw(snapshot)) return desk.ignoreKey();
  await split(desk, snapshot, at);
}

async function split(desk: DeskState, snapshot: InputSnapshot, at: number) {
  await desk.commit([{ edit: 'split', clause: desk.clause, at }], snapshot);
  // The first part keeps the label, so the second is the one that needs a decision.
  desk.moveTo(desk.round.labels[desk.focus] === null ? desk.focus : desk.focus + 1);
}

/** Takes up the cut after the focused clause, or before the last, and moves it by `step` words. */
export function startMove(desk: DeskState, step: number): void {
  if (isLocked(desk)) return;
  const clause = Math.min(desk.focus, desk.round.clauses.length - 2);
  if (clause < 0) return desk.status.show('This review has no cut to move.');
  const [first, second] = [desk.span(clause), desk.span(clause + 1)];
  const words = wordsBetween(desk, first.start, first.end, second.start, second.end);
  const end = lastBefore(words, first.end);
  desk.moveTo(desk.focus);
  desk.mode = { kind: 'cut', tool: 'move', clause, words, start: 0, end, edge: 'end' };
  stepEdge(desk, step);
}

/** Its edges can also move out again, over words that no clause has. */
export function startTrim(desk: DeskState): void {
  if (isLocked(desk)) return;
  const { clause, focus, round, text } = desk;
  const [from, to] = [round.clauses[focus - 1]?.end ?? 0, round.clauses[focus + 1]?.start];
  const words = [
    ...text.tokens({ start: from, end: clause.start }),
    ...text.tokens(clause),
    ...text.tokens({ start: clause.end, end: to ?? text.length }),
  ];
  const [start, end] = [lastBefore(words, clause.start) + 1, lastBefore(words, clause.end)];
  if (start > end) return desk.status.show('This clause has no words to trim.');
  desk.moveTo(focus);
  desk.mode = { kind: 'cut', tool: 'trim', clause: focus, words, start, end, edge: 'start' };
}

function setEdge(desk: DeskState, mode: Cutting, edge: Cutting['edge'], word: number): void {
  const last = mode.words.length - (mode.tool === 'trim' ? 1 : 2);
  const [least, most] = edge === 'start' ? [0, mode.end] : [mode.start, last];
  desk.mode = { ...mode, edge, [edge]: Math.max(least, Math.min(word, most)) };
}

export function stepEdge(desk: DeskState, step: number): void {
  const { mode } = desk;
  if (mode.kind === 'cut') setEdge(desk, mode, mode.edge, mode[mode.edge] + step);
}

/** Goes to the next likeliest cut, or in a trim to the other edge. */
export function jumpEdge(desk: DeskState): void {
  const { mode } = desk;
  if (mode.kind !== 'cut') return;
  const { words, end, tool } = mode;
  const other = mode.edge === 'start' ? 'end' : 'start';
  if (tool === 'trim') return setEdge(desk, mode, other, mode[other]);
  const whole = { start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 };
  const ends = likelyIn(desk, whole).map((at) => lastBefore(words, at));
  setEdge(desk, mode, 'end', ends[(ends.indexOf(end) + 1) % ends.length] ?? end);
}

/** A cut goes before the word that is pointed at. In a trim, the nearer edge goes to it. */
export function pointEdge(desk: DeskState, word: number): void {
  const { mode } = desk;
  if (mode.kind !== 'cut') return;
  if (mode.tool !== 'trim') setEdge(desk, mode, 'end', word - 1);
  else setEdge(desk, mode, word - mode.start <= mode.end - word ? 'start' : 'end', word);
}

export async function commitCut(desk: DeskState, snapshot: InputSnapshot) {
  const { mode } = desk;
  if (mode.kind !== 'cut') return;
  const [first, last, next] = [mode.start, mode.end, mode.end + 1].map((at) => mode.words[at]);
  desk.mode = { kind: 'label' };
  if (!first || !last) return;
  if (mode.tool === 'split') return next && split(desk, snapshot, next.start);
  let [clause, to] = [desk.span(mode.clause), { start: first.start, end: last.end }];
  if (spanKey(to) === spanKey(clause)) return;
  // A cut moves by growing one of its clauses, since a clause that shrinks leaves words out.
  if (mode.tool === 'move' && next && to.end < clause.end) {
    clause = desk.span(mode.clause + 1);
    to = { start: next.start, end: clause.end };
  }
  await desk.commit([{ edit: 'resize', clause, to }], snapshot);
  desk.moveTo(mode.clause);
}

/** Merges the focused run, or one clause with its neighbour. */
export async function merge(desk: DeskState, snapshot: InputSnapshot, side: 'next' | 'previous') {
  if (isLocked(desk)) return;
  const { run, focus } = desk;
  const pair = side === 'next' ? [focus, focus + 1] : [focus - 1, focus];
  const indexes = run.length > 1 ? run : pair;
  const spans = indexes.flatMap((index) => desk.round.clauses[index] ?? []);
  if (spans.length < 2) return desk.status.show(`There is no ${side} clause.`);
  const edits = spans.slice(1).map((second, at): Edit => {
    const first = { start: spans[0]?.start ?? 0, end: spans[at]?.end ?? 0 };
    return { edit: 'merge', first, second };
  });
  await desk.commit(edits, snapshot);
  desk.moveTo(Math.min(...indexes));
}
