// A benchmark, and not part of the tests: docs/experiments/performance.md has its command. It prints
// times, and asserts only that the work was done.

import { execFile, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { built, environment, ROOT, windowTitled, xdotool } from './programs';
import { ClausaWindow, until } from './window';

const ENCODERS = { standard: 'FacebookAI/roberta-base', light: 'light' };
/** Quicker than anyone reads a clause. */
const BETWEEN_KEYS = 250;
const REVIEWS = 20;
const PER_REVIEW = 15;
const IN_THE_LONGEST = 100;
const LAUNCHES = 20;
const SEARCHES = ['breakfast', 'noisy', 'staff', 'room', 'the', 'parking', 'clean', 'shower'];

type Times = Record<string, number[]>;

/** A key as the page heard it, and when the frame that shows its effect was painted. */
interface Effect {
  name: string;
  heard: number;
  painted: number;
}

/** Runs in the window. */
function watch() {
  const effects: Effect[] = [];
  const find = (selector: string) => document.querySelector<HTMLElement>(selector);
  const isIdle = () => find('.window')?.dataset.busy === 'false';
  const timeUntil = (name: string, heard: number, isDone: () => unknown) => {
    requestAnimationFrame(() => {
      if (!isDone()) return timeUntil(name, heard, isDone);
      // A timer that is set in a frame fires once that frame is painted.
      setTimeout(() => effects.push({ name, heard, painted: Date.now() }));
    });
  };
  const onKey = ({ key, ctrlKey }: KeyboardEvent) => {
    const heard = Date.now();
    const { screen, scope } = find('.window')?.dataset ?? {};
    const [line, review] = [find('[aria-current=true]'), find('[data-review]')?.dataset.review];
    const size = document.querySelectorAll('.sheet li').length > 100 ? ', 500 clauses' : '';
    if (screen === 'desk' && /^\d$/.test(key)) {
      const isDrawn = () => line?.dataset.label === (key === '2' ? 'claim' : 'premise');
      // The focus can come back to a clause that has this label, and then the key only moves it on.
      if (isDrawn()) return timeUntil(`focus moved${size}`, heard, isDrawn);
      timeUntil(`painted${size}`, heard, isDrawn);
      const isSaved = () => isDrawn() && isIdle() && find('[data-saving=saved]');
      timeUntil(`committed${size}`, heard, isSaved);
    } else if (screen === 'desk' && key === 'ArrowRight') {
      const isNext = () => find('[data-review]')?.dataset.review !== review && find('.suggested');
      timeUntil('next review', heard, isNext);
    } else if (screen === 'list' && !ctrlKey && /^[\da-z]$/.test(key)) {
      const isListed = () => isIdle() && find('[data-total]')?.dataset.stale === 'false';
      timeUntil(scope === 'search' ? 'search' : 'filter', heard, isListed);
    }
  };
  addEventListener('keydown', onKey, { capture: true });
  Object.assign(window, { effects });
}

/** WebKit's time stamp on a key can lie in the future, so the program that presses it gives one. */
async function pressTimed(keys: string[]): Promise<number[]> {
  const script = join(ROOT, 'scripts/bench/press_keys.py');
  const { stdout } = await promisify(execFile)('python3', [script, `${BETWEEN_KEYS}`, ...keys]);
  return stdout.trim().split('\n').map(Number);
}

function print(title: string, times: Times) {
  const rows = Object.entries(times).map(([name, all]) => {
    const sorted = [...all].sort((a, b) => a - b);
    const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(0);
    return `${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms, of ${all.length}`;
  });
  console.log([title, ...rows].join('\n  '));
}

/** The focus may stay for a label's link, so each key differs from the last, and then steps down. */
const labels = (count: number) =>
  Array.from({ length: count }, (_, at) => [`${2 + (at % 2)}`, 'Down']).flat();

function crowd() {
  const folder = mkdtempSync(join(tmpdir(), 'clausa-latency-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const project = join(folder, 'Crowd.clausa');
  copyFileSync(process.env.CLAUSA_CROWD ?? 'set CLAUSA_CROWD to what app-crowd made', project);
  return { folder, project };
}

/**
 * The megabytes that the backend holds, and the hundredths of a CPU second that it has used.
 * `inFiles` is the part that is its programs and libraries, which the system may drop at any time.
 */
async function backend() {
  const pid = await xdotool('getwindowpid', await windowTitled('Clausa'));
  const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const [user = 0, system = 0] = read('stat').split(' ').slice(13, 15).map(Number);
  const size = (field: RegExp) => Math.round(Number(field.exec(read('status'))?.[1]) * 1.024e-3);
  return {
    megabytes: size(/VmRSS:\s*(\d+)/),
    inFiles: size(/RssFile:\s*(\d+)/),
    peak: size(/VmHWM:\s*(\d+)/),
    ticks: user + system,
  };
}

async function openAsAda(folder: string, project: string, encoder: string) {
  const window = await ClausaWindow.launch(folder, { CLAUSA_ENCODER: encoder }, [project]);
  await window.type('Ada');
  await window.press('Enter', 'Space');
  await until(async () => (await window.settled()).current?.suggestion);
  return window;
}

/** With no driver, it starts the program and presses a label's key until the log has grown. */
async function launchToLabel(folder: string, project: string, encoder: string) {
  const query = `import sqlite3, sys, time
log = sqlite3.connect(sys.argv[1], timeout=60)
last = lambda: log.execute("SELECT max(serial) FROM events").fetchone()
before = last()
print(flush=True)
while last() == before: time.sleep(0.01)`;
  const watcher = spawn('python3', ['-c', query, project]);
  await once(watcher.stdout, 'data');
  const [start, env] = [performance.now(), { ...environment(folder), CLAUSA_ENCODER: encoder }];
  const end = once(watcher, 'exit').then(() => performance.now());
  const program = spawn(built('clausa-desktop'), [project], { env, stdio: 'ignore' });
  const id = await until(() => windowTitled('Clausa'));
  // The label that a clause already has is no decision, and keys in a fixed order can go round a
  // labelled review for ever.
  while (watcher.exitCode === null) {
    await xdotool('windowfocus', id, 'sleep', '0.05', 'key', `${randomInt(1, 7)}`);
  }
  program.kill();
  await once(program, 'exit');
  return (await end) - start;
}

const isTraining = (window: ClausaWindow) => window.browser.$('[data-training=true]').isExisting();

test.for(Object.entries(ENCODERS))('keys, while the %s model trains', async ([name, encoder]) => {
  const { folder, project } = crowd();
  const window = await openAsAda(folder, project, encoder);
  await until(() => isTraining(window));
  await window.browser.execute(watch);
  const presses: number[] = [];
  const press = async (...keys: string[]) => presses.push(...(await pressTimed(keys)));
  await window.press('Escape');
  await press(...Array.from('23456781'.repeat(5)), 'slash');
  for (const word of SEARCHES) {
    await press(...Array.from(word));
    await window.press('Control+a');
  }
  await window.press('Escape', 'Space');
  for (let review = 0; review < REVIEWS; review++) await press(...labels(PER_REVIEW), 'Right');
  await window.press('Escape', 'End', 'Enter');
  await until(async () => (await window.settled()).current?.suggestion, 1000);
  await press(...labels(IN_THE_LONGEST));
  const wasTraining = await isTraining(window);
  await window.press('ArrowLeft');
  const effects = await window.browser.execute(
    () => (window as unknown as { effects: Effect[] }).effects,
  );
  await window.quit();
  const times: Times = {};
  for (const { name, heard, painted } of effects) {
    (times[name] ??= []).push(painted - (presses.findLast((time) => time <= heard) ?? NaN));
  }
  const inTheLongest = ['committed', 'focus moved'].flatMap(
    (name) => times[`${name}, 500 clauses`] ?? [],
  );
  expect(inTheLongest).toHaveLength(IN_THE_LONGEST);
  print(`${name}, ${wasTraining ? 'training throughout' : 'whose training ended early'}`, times);
  const launch = [];
  for (let turn = 0; turn < LAUNCHES; turn++)
    launch.push(await launchToLabel(folder, project, encoder));
  print(name, { launch });
});

test.for(Object.entries(ENCODERS))(
  'the backend at rest, once %s has trained',
  { timeout: 3_600_000 },
  async ([name, encoder]) => {
    const { folder, project } = crowd();
    const window = await openAsAda(folder, project, encoder);
    for (let review = 0; review < REVIEWS; review++) await pressTimed(['2', 'Right']);
    const start = performance.now();
    await until(() => isTraining(window));
    const atFirst = await backend();
    // The reader's training starts only after a quiet while.
    for (let quiet = 0; quiet < 18; quiet = (await isTraining(window)) ? 0 : quiet + 1)
      await pause(5000);
    const minutes = ((performance.now() - start) / 60_000).toFixed(1);
    const before = await backend();
    await pause(10_000);
    const after = await backend();
    expect((await window.settled()).learned).toBeGreaterThan(0);
    await window.quit();
    const [ticks, { megabytes, inFiles, peak }] = [after.ticks - before.ticks, after];
    console.log(
      `${name}: trained in ${minutes} minutes and ${peak} MB; then ${megabytes} MB, ${ticks} ticks in 10 s`,
    );
    console.log(`Files were ${atFirst.inFiles} MB of it at first, and ${inFiles} MB at rest`);
  },
);
