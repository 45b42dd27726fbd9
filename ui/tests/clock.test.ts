import { expect, test } from 'vitest';
import { ActiveClock, IDLE_MS } from '../src/services/clock';

test('caps a break, and counts nothing while the window is left', () => {
  let now = 0;
  const clock = new ActiveClock(() => now);
  now += 1200;
  expect(clock.touch()).toBe(1200);
  now += 3_600_000;
  expect(clock.touch()).toBe(1200 + IDLE_MS);
  now += 300;
  clock.pause();
  now += 9000;
  expect(clock.touch()).toBe(1500 + IDLE_MS);
});
