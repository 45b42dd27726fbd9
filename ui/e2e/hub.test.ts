// A lead and an annotator, through a real PostgreSQL. One of them has the window at a time, and the
// other the command line. Each step goes on from the one before.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { keysOf, LABELS, REVIEWS, writePilot } from './pilot';
import { LEAD_PASSWORD, Postgres } from './postgres';
import { clausa } from './programs';
import { ClausaWindow } from './window';

const root = mkdtempSync(join(tmpdir(), 'clausa-hub-'));
const file = (name: string) => join(root, name, 'Hotels.clausa');
for (const name of ['Lena', 'Ada', 'Ben', 'spare']) mkdirSync(join(root, name));

let server: Postgres;
let window: ClausaWindow;
let isOpen = false;
const invitations: Record<string, string> = {};

const run = (name: string, command: string, ...args: string[]) =>
  clausa(join(root, name), command, file(name), ...args);
const leadUrl = () => server.url.replace('@', `:${LEAD_PASSWORD}@`);
const asLead = (command: string, ...args: string[]) =>
  run('Lena', command, '--hub', leadUrl(), ...args);
const shows = (selector: string) => expect.poll(() => window.text(selector));

async function open(name: string, ...args: string[]) {
  await quit();
  window = await ClausaWindow.launch(join(root, name), {}, args);
  isOpen = true;
}

async function quit() {
  if (isOpen) await window.quit();
  isOpen = false;
}

async function fill(selector: string, text: string) {
  await window.click(selector);
  await window.press('Control+a');
  await window.browser.$(selector).addValue(text);
}

async function invite(name: string) {
  await window.browser.$(`[aria-label="Invite ${name}"]`).waitForEnabled();
  await window.click(`[aria-label="Invite ${name}"]`);
  await shows(`[data-member=${name}] [data-access]`).toContain('Invited');
  invitations[name] = await window.browser.$(`[data-member=${name}] input`).getValue();
}

beforeAll(async () => {
  server = await Postgres.create();
  await run('Lena', 'init');
  await run('Lena', 'import', writePilot(join(root, 'pilot.jsonl')));
  await run('Lena', 'assign', '--annotators', 'Ada,Ben', '--per-review', '2', '--limit', '2');
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail' && isOpen) await window.shoot('failure');
});
afterAll(async () => {
  await quit().finally(() => server.remove());
  rmSync(root, { recursive: true });
});

test('the lead connects, and invites two annotators', async () => {
  await open('Lena', file('Lena'));
  await window.type('Lena');
  await window.press('Enter', 'Control+0');
  await fill('#hub-url', server.url);
  await fill('#hub-password', 'wrong');
  await window.press('Enter');
  await shows('[data-problem]').toContain('needs the right password');
  await window.shoot('hub-refused');

  await fill('#hub-password', LEAD_PASSWORD);
  await window.press('Enter');
  await shows('[data-hub]').toBe('In sync');
  await invite('Ada');
  await invite('Ben');
  await window.click('#hub-copy');
  await shows('#hub-copy').toBe('✓ Copied');
  await window.shoot('hub-invited');
  expect(readFileSync(file('Lena'), 'latin1')).not.toContain(LEAD_PASSWORD);
});

test('only “Invite again” replaces an invitation', async () => {
  const first = invitations.Ben;
  await fill('#hub-newcomer', 'BEN');
  await window.press('Enter');
  await shows('[data-problem]').toContain('Ben is already invited');
  await window.shoot('hub-already-invited');

  await window.browser.$('[aria-label="Invite Ben"]').waitForEnabled();
  await window.click('[aria-label="Invite Ben"]');
  const shown = () => window.browser.$('[data-member=Ben] input').getValue();
  await expect.poll(shown).not.toBe(first);
  invitations.Ben = await shown();
  await expect(run('Ben', 'sync', '--hub', first ?? '')).rejects.toThrow('newer invitation');
  await shows('[data-member=Ben] [data-access]').toContain('Invited');
});

test('the dashboard follows an annotator’s work by itself', async () => {
  await window.press('Control+1');
  const before = await window.text('.tab');
  const sync = () => run('Ben', 'sync', '--hub', invitations.Ben ?? '');
  await sync();
  await run('Ben', 'export', join(root, 'share.jsonl'));
  const lines = readFileSync(join(root, 'share.jsonl'), 'utf8').trim().split('\n');
  const work = lines.map((line) => {
    const review = JSON.parse(line) as { text: string };
    const labels = keysOf(review.text, 'Ben').map((key) => LABELS[key]);
    return JSON.stringify({ ...review, annotations: [{ annotator: 'Ben', labels }] });
  });
  writeFileSync(join(root, 'work.jsonl'), work.join('\n'));
  await run('Ben', 'import', join(root, 'work.jsonl'));
  expect(await sync()).toContain('Sent 2 events');
  const sent = Date.now();
  await shows('.tab').not.toBe(before);
  console.info(`The dashboard followed in ${Date.now() - sent} ms.`);
  await shows('.tab').toContain('2 of 2');
  await window.shoot('hub-dashboard');
});

test('the lead revokes an invitation', async () => {
  await window.click('[data-hub]');
  await window.click('[aria-label="Revoke the access of Ben"]');
  await shows('[data-member=Ben] [data-access]').toContain('Revoked');
  await expect(run('Ben', 'sync', '--hub', invitations.Ben ?? '')).rejects.toThrow('revoked');
});

test('an annotator joins from the start screen, and her labels go out', async () => {
  await open('Ada');
  await window.shoot('hub-start');
  await fill('#hub-url', invitations.Ada ?? '');
  await window.chooseFile('Keep the project as', file('Ada'));
  await shows('[data-share]').toContain('This is Ada’s share.');
  await shows('[data-hub]').toBe('In sync');
  expect((await window.settled()).total).toBe(2);
  await window.shoot('hub-joined');

  await window.press('Enter', '1');
  await expect.poll(() => asLead('sync')).toContain('received 1');
});

test('offline, her work waits, and goes out when the hub is back', async () => {
  await server.stop();
  await window.press('4', '6');
  await shows('[data-hub]').toBe('Offline, 2 events waiting');
  await window.shoot('hub-offline');
  await server.start();
  await shows('[data-hub]').toBe('In sync');
  expect(await asLead('sync')).toContain('received 2');
});

test('new guidelines and reviews reach her by themselves', async () => {
  writeFileSync(join(root, 'guide.txt'), 'A tip is never a claim.');
  await run('Lena', 'guidelines', '--set', join(root, 'guide.txt'));
  await window.press('d');
  await asLead('sync');
  await shows('.window').toContain('A tip is never a claim.');

  await window.press('Control+l');
  await run('Lena', 'assign', '--annotators', 'Ada,Ben', '--per-review', '2');
  await asLead('sync');
  await expect.poll(async () => (await window.settled()).total).toBe(REVIEWS.length);
});

test('with no keychain, the next launch asks for the invitation again', async () => {
  await open('Ada');
  await shows('[data-hub]').toBe('Hub needs a password');
  await window.click('[data-hub]');
  await window.shoot('hub-password');
  await fill('#hub-url', invitations.Ada ?? '');
  await window.press('Enter');
  await shows('[data-hub]').toBe('In sync');
});

test('the lead rebuilds a lost file from the start screen', async () => {
  await open('spare');
  await fill('#hub-url', server.url);
  await window.press('Enter');
  await fill('#hub-password', LEAD_PASSWORD);
  await window.shoot('hub-rebuild');
  await window.chooseFile('Keep the project as', file('spare'));
  await expect.poll(async () => (await window.settled()).screen).toBe('name');
  await quit();
  const exported = async (name: string) => {
    await run(name, 'export', join(root, `${name}.jsonl`));
    return readFileSync(join(root, `${name}.jsonl`), 'utf8');
  };
  expect(await exported('spare')).toBe(await exported('Lena'));
});
