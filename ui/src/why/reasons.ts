import type { Reasons } from '../api/types';

const NAMES: [keyof Reasons, string][] = [
  ['words', 'Its words'],
  ['position', 'Its place and neighbours'],
  ['last_round', 'Your last round'],
  ['this_round', 'Your labels so far'],
];

interface Pull {
  name: string;
  /** Its part of all the pulls together, from -1 to 1. A negative one is for the rival. */
  share: number;
}

/** The scores themselves mean nothing to an annotator, but their proportions do. */
export function pullsOf(reasons: Reasons): Pull[] {
  const parts = NAMES.flatMap(([reason, name]) => {
    const score = reasons[reason];
    return score === null ? [] : [{ name, score }];
  });
  const total = parts.reduce((sum, { score }) => sum + Math.abs(score), 0) || 1;
  return parts.map(({ name, score }) => ({ name, share: score / total }));
}

/** The scores favour the rival, so it was the scheme's rules that chose. */
export function isByRule(reasons: Reasons): boolean {
  return pullsOf(reasons).reduce((sum, { share }) => sum + share, 0) < 0;
}

export function verdictOf({ share }: Pull, label: string, rival: string): string {
  const percent = Math.round(Math.abs(share) * 100);
  return percent === 0 ? 'no pull' : `${percent}% for ${share > 0 ? label : rival}`;
}
