import { expect, test, vi } from 'vitest';
import type { HubStatus } from '../src/api/types';
import { shortAddress, summary } from '../src/hub/wording';
import { FakeBackend, openWindow, press, settle, textOf } from './fake';

const ONLINE: HubStatus = {
  address: 'postgres://a@localhost/team',
  state: 'online',
  waiting: 0,
  problem: null,
  left_out: 0,
  forgets_password: false,
};

test.each<[Partial<HubStatus>, string]>([
  [{}, 'In sync'],
  [{ waiting: 1 }, '1 event waiting'],
  [{ state: 'syncing', waiting: 2 }, 'Syncing, 2 events waiting'],
  [{ state: 'paused' }, 'Sync paused'],
  [{ state: 'offline' }, 'Offline'],
  [{ state: 'offline', waiting: 1200 }, 'Offline, 1,200 events waiting'],
  [{ state: 'stopped', problem: { code: 'password', message: '' } }, 'Hub needs a password'],
])('sums up %o as %s', (change, words) => {
  expect(summary({ ...ONLINE, ...change })).toBe(words);
});

test('does not blink while a decision is on its way, but tells of going offline', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  for (const waiting of [0, 1]) backend.hear({ notice: 'hub', status: { ...ONLINE, waiting } });
  await settle();
  expect(textOf('[data-hub]')).toBe('In sync');
  backend.hear({ notice: 'hub', status: { ...ONLINE, state: 'offline', waiting: 1 } });
  await settle();
  expect(textOf('[data-hub]')).toBe('Offline, 1 event waiting');
});

test('tells of waiting work however fast more of it comes', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  for (const waiting of [0, 1, 2]) {
    backend.hear({ notice: 'hub', status: { ...ONLINE, waiting } });
    vi.advanceTimersByTime(300);
  }
  vi.useRealTimers();
  await settle();
  expect(textOf('[data-hub]')).toBe('2 events waiting');
});

test('tells the app that someone is there, but not at every key', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  backend.hear({ notice: 'hub', status: { ...ONLINE, state: 'paused' } });
  const call = vi.spyOn(backend, 'call');
  press('1', '2');
  await settle();
  expect(call.mock.calls.filter(([command]) => command === 'hub_status')).toHaveLength(1);
});

test('shows an address without its certificate', () => {
  const address = 'postgres://a@h/x?sslrootcert=-----BEGIN%20CERTIFICATE-----%0AMIIB&port=1';
  expect(shortAddress({ ...ONLINE, address })).toBe('postgres://a@h/x?sslrootcert=…&port=1');
});

test('holds back what arrives until a note is written, and drops no key', async () => {
  const backend = new FakeBackend();
  await openWindow(backend);
  press('n', 'o', 'k');
  await settle();
  Object.assign(backend.desk().brief, { stage: 'production' });
  backend.hear({ notice: 'arrived', reviews: ['r1'], setup: false, new_reviews: 0 });
  await settle();
  expect(textOf('.window')).not.toContain('production');

  const reload = backend.hold('open_review');
  press('Escape');
  await settle();
  press('2');
  reload.fail('the disk hiccuped');
  await settle();
  expect(backend.edits.at(-1)).toMatchObject({ label: 'claim' });
  expect(textOf('.window')).toContain('production');
});
