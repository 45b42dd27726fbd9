import { counted, number } from '../../parts/wording';

export function total(sides: number[]): number {
  return sides.reduce((sum, count) => sum + count, 0);
}

/** "200 reviews: train 160, dev 20, test 20". */
export function describeSides(sides: [number, number, number]): string {
  const [train, dev, test] = sides;
  return `${counted(total(sides), 'review')}: train ${number(train)}, dev ${number(dev)}, test ${number(test)}`;
}
