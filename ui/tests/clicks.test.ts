import { expect, test } from 'vitest';
import { FakeBackend, openWindow, press, settle } from './fake';

/** Says whether the press was left to do what the browser does with it. */
async function clickTimes(detail: number, selector: string): Promise<boolean | undefined> {
  const [pressed] = ['mousedown', 'click'].map((type) =>
    document
      .querySelector(selector)
      ?.dispatchEvent(new MouseEvent(type, { detail, bubbles: true, cancelable: true })),
  );
  await settle();
  return pressed;
}

test.each(['skip', 'finish', 'label:claim'])('a double click on %s acts once', async (command) => {
  const backend = new FakeBackend();
  await openWindow(backend);
  for (const detail of [1, 2, 3]) await clickTimes(detail, `[data-command="${command}"]`);
  expect(backend.decisions).toHaveLength(1);
  await clickTimes(1, `[data-command="${command}"]`);
  expect(backend.decisions).toHaveLength(2);
});

test('the second click does nothing to what has come under it', async () => {
  const backend = new FakeBackend();
  backend.suggest([], {}, 'r2');
  await openWindow(backend);
  await clickTimes(1, '[data-command=next-review]');
  expect(await clickTimes(2, '[data-text]')).toBe(false);
  await clickTimes(2, '.suggested');
  expect(backend.decisions).toEqual([]);
});

test('a double click still selects a word', async () => {
  await openWindow(new FakeBackend());
  await clickTimes(1, '[data-text]');
  expect(await clickTimes(2, '[data-text]')).toBe(true);
});

test('a held Enter presses a button once', async () => {
  await openWindow(new FakeBackend());
  const button = document.querySelector<HTMLElement>('[data-command=skip]');
  const heard: boolean[] = [];
  addEventListener('keydown', (event) => heard.push(!event.defaultPrevented));
  button?.focus();
  press('Enter', { key: 'Enter', repeat: true });
  expect(heard).toEqual([true, false]);
});
