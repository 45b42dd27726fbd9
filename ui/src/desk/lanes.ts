import type { Link } from '../api/types';

/**
 * A lane for each target, counted from the text. The links into one clause share a trunk, so
 * that the argument reads as a tree, and short trunks lie inside the long ones that they meet.
 */
export function lanesOf(links: Link[]): Map<number, number> {
  const trunks = new Map<number, { top: number; bottom: number }>();
  for (const { source, target } of links) {
    const { top, bottom } = trunks.get(target) ?? { top: target, bottom: target };
    trunks.set(target, { top: Math.min(top, source), bottom: Math.max(bottom, source) });
  }
  const shortestFirst = [...trunks].sort(([, a], [, b]) => a.bottom - a.top - (b.bottom - b.top));

  const lanes = new Map<number, number>();
  const outermost: number[] = [];
  for (const [target, { top, bottom }] of shortestFirst) {
    let lane = 0;
    for (let row = top; row <= bottom; row++) lane = Math.max(lane, (outermost[row] ?? -1) + 1);
    for (let row = top; row <= bottom; row++) outermost[row] = lane;
    lanes.set(target, lane);
  }
  return lanes;
}
