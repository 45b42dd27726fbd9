// Text size, changed keys, the tour and the native frame.

import { expect, test } from 'vitest';
import menus from '../../src-tauri/src/menus.rs?raw';
import { click, FakeBackend, openWindow, press, settle, textOf } from './fake';

const ctrl = (key: string) => ({ key, ctrlKey: true });

async function bind(id: string, key: string | KeyboardEventInit) {
  await click(`[data-rebind="${id}"]`);
  press(key);
  await settle();
  return textOf('.outcome');
}

async function atKeys(backend: FakeBackend) {
  const workspace = await openWindow(backend);
  backend.frame.chooseMenu('rebind');
  await settle();
  return workspace;
}

test('the text size goes on from where it was left, and stops at twice the normal', async () => {
  const backend = new FakeBackend();
  backend.frame.kept = { zoom: 1.75 };
  await openWindow(backend);
  expect(backend.frame.factor).toBe(1.75);
  press(ctrl('='), ctrl('+'), ctrl('-'), ctrl('-'));
  await settle();
  expect([backend.frame.factor, backend.frame.kept]).toMatchObject([1.5, { zoom: 1.5 }]);
});

test.each(['text', { zoom: 90, keys: 3 }, { keys: { finish: 'f', back: ['b'], skip: ['1'] } }])(
  'the preferences %j break nothing',
  async (kept) => {
    const backend = new FakeBackend();
    backend.frame.kept = kept;
    const workspace = await openWindow(backend);
    const keys = ['finish', 'back', 'label:major_claim'].map(
      (id) => workspace.command(id)?.keys[0],
    );
    expect([backend.frame.factor, keys]).toEqual([1, ['f', 'escape', '1']]);
  },
);

test('a key that is being bound does not act, and its old command loses it', async () => {
  const backend = new FakeBackend();
  await atKeys(backend);
  expect(await bind('flag', 'j')).toBe(
    'J is now “Flag or unflag the clause”. It is no longer “Skip the review”.',
  );
  expect([backend.edits, backend.frame.kept]).toMatchObject([
    [],
    { keys: { flag: ['j'], skip: [] } },
  ]);
  press('g', 'j');
  await settle();
  expect([backend.edits, textOf('[data-command=flag]')]).toMatchObject([
    [{ edit: 'flag' }],
    'J Flag',
  ]);
  await click('#reset-keys');
  expect(textOf('[data-command=skip]')).toBe('J Skip');
});

test('refuses a label’s key, Tab, and a letter for what works in a text field', async () => {
  const backend = new FakeBackend();
  await atKeys(backend);
  expect(await bind('flag', '2')).toContain('is for “Label as Claim”');
  expect(await bind('flag', 'Tab')).toContain('needed on every screen');
  expect(await bind('palette', 'p')).toContain('needs Ctrl');
  press('Escape');
  await settle();
  expect([backend.frame.kept, backend.edits, textOf('aside h2')]).toEqual([
    null,
    [],
    'Change keys',
  ]);
});

test('every menu item is a command, and is live only where the command is', async () => {
  const backend = new FakeBackend();
  const workspace = await openWindow(backend);
  const ids = Array.from(menus.matchAll(/\("([a-z-]+)", "/g), ([, id]) => id ?? '');
  expect(ids.length).toBeGreaterThan(15);
  expect(ids.filter((id) => !workspace.command(id))).toEqual([]);
  expect(backend.frame.enabled).toContain('why');
  backend.frame.chooseMenu('list');
  await settle();
  expect(backend.frame.enabled).not.toContain('why');
});

test('opens a project that the system hands over', async () => {
  const backend = new FakeBackend();
  backend.replies.open_project = ({ path }) => ({ ...backend.project, path });
  const workspace = await openWindow(backend);
  backend.frame.open('other.clausa');
  await settle();
  expect(workspace.project?.path).toBe('other.clausa');
});

test('the tour follows the work, and ends with the first review', async () => {
  const backend = new FakeBackend();
  backend.suggest(['major_claim', 'claim', 'premise', 'other'], { 2: [1] });
  backend.doubt([1, 2]);
  backend.replies.open_sample = () => backend.project;
  await openWindow(backend);
  const step = () => document.querySelector<HTMLElement>('[data-tour]')?.dataset.tour;
  expect(step()).toBeUndefined();
  backend.frame.chooseMenu('tour');
  const steps = [];
  for (const key of ['Enter', 'Enter', 'f']) {
    await settle();
    steps.push(step());
    press(key);
  }
  await settle();
  expect([...steps, step()]).toEqual(['label', 'proofread', 'finish', undefined]);
  expect(backend.frame.kept).toMatchObject({ toured: true });
});
