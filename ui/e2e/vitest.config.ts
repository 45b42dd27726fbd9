import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

// The limits are for a slow, loaded machine. Nothing waits longer than it must.
export default defineConfig({
  test: {
    include: ['e2e/*.test.ts'],
    reporters: 'verbose',
    fileParallelism: false,
    bail: 1,
    testTimeout: 10 * MINUTE,
    hookTimeout: 3 * MINUTE,
    expect: { poll: { timeout: 2 * MINUTE, interval: 100 } },
  },
});
