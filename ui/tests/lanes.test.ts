import { expect, test } from 'vitest';
import { lanesOf } from '../src/desk/lanes';

test('links into a clause share a lane, and a trunk passes outside those that it meets', () => {
  const targets = { 1: 0, 2: 1, 3: 1, 4: 0, 5: 4, 7: 6 };
  const links = Object.entries(targets).map(([source, target]) => ({
    source: +source,
    target,
    type: 'support',
  }));
  expect(Object.fromEntries(lanesOf(links))).toEqual({ 0: 1, 1: 0, 4: 0, 6: 0 });
});
