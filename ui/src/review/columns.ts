import type { InspectedRound } from '../api/types';

/** Gold first, then each annotator's rounds in order, and predictions last. */
export function columnsOf(rounds: InspectedRound[]) {
  const rank = ({ kind }: InspectedRound) => ['gold', 'annotation', 'prediction'].indexOf(kind);
  const sorted = rounds.toSorted(
    (a, b) => rank(a) - rank(b) || a.annotator.localeCompare(b.annotator) || a.number - b.number,
  );
  return sorted.map((round) => {
    const { annotator, kind, number, status, excluded } = round;
    const isGold = kind === 'gold';
    const isSuperseded = rounds.some(
      (other) =>
        other.kind === kind &&
        other.annotator === annotator &&
        other.number > number &&
        other.status === 'finished',
    );
    const details = [
      kind === 'annotation' && `round ${number}`,
      kind === 'prediction' && 'prediction',
      status !== 'finished' && status,
      excluded && 'excluded',
    ];
    return {
      ...round,
      title: isGold ? 'Gold' : annotator,
      detail: details.filter(Boolean).join(', '),
      isGold,
      isAside:
        isSuperseded || excluded || kind === 'prediction' || (!isGold && status !== 'finished'),
    };
  });
}
