import { expect, test } from 'vitest';
import { change, click, failure, FakeBackend, openWindow, press, settle, textOf } from './fake';

const SCORED = {
  held_out_reviews: 4,
  curve: [
    { reviews: 0, accuracy: 0.6, macro_f1: 0.5 },
    { reviews: 16, accuracy: 0.75, macro_f1: 0.7 },
  ],
  by_label: [{ label: 'claim', clauses: 9, precision: null, recall: 0, f1: 0 }],
  acceptance: { shown: 50, agreed: 40, in_bulk: 12 },
};

async function atPage(backend: FakeBackend) {
  backend.replies.model_report ??= () => SCORED;
  const workspace = await openWindow(backend);
  press({ key: 'H', shiftKey: true });
  await settle();
  return workspace;
}

test('the page gives the scores, and never an undefined one as 0', async () => {
  await atPage(new FakeBackend());
  expect(textOf('[data-figure="Suggestions accepted"]')).toContain(
    '80% 40 of 50 labels; 12 taken in bulk.',
  );
  expect(textOf('[data-figure="Macro-F1"] b')).toBe('0.70');
  expect(
    Array.from(document.querySelectorAll('tbody td'), (cell) => cell.textContent.trim()),
  ).toEqual(['9', '–', '0.00', '0.00', '']);
});

test('the page says so where the model in use has learned the held-out reviews too', async () => {
  const backend = new FakeBackend();
  backend.models.learned_reviews = 20;
  await atPage(backend);
  expect(textOf('.scores')).toContain(
    '4 held-out reviews, by copies of the model that learned only from the other 16.',
  );
});

test('a new scheme’s silence is explained', async () => {
  const backend = new FakeBackend();
  Object.assign(backend.models, { has_starter: false, learned_reviews: 3, learning: true });
  await atPage(backend);
  expect(textOf('[data-learned]')).toBe('No suggestions yet: the model is still learning');
  expect(textOf('[data-standing]')).toContain('suggests nothing until');
});

test('settings can be changed while the scores are awaited, and a refusal shows', async () => {
  const backend = new FakeBackend();
  backend.hold('model_report');
  backend.replies.set_windows = (sizes) => (Object.assign(backend.choices, sizes), null);
  backend.replies.set_device = () => {
    throw failure('model', 'there is no such device');
  };
  await atPage(backend);
  await change('[name=type_l]', '7');
  await click('form button');
  expect(backend.choices).toMatchObject({ type_l: 7, type_c: 3 });
  await click('[value=cpu]');
  expect(textOf('.danger p')).toBe('There is no such device.');
  expect(document.querySelector<HTMLInputElement>('[name=Device]:checked')?.value).toBe('auto');
});

test('an annotator sees the windows, and can’t change them', async () => {
  const backend = new FakeBackend();
  backend.project.is_packet = true;
  await atPage(backend);
  expect(document.querySelector('[name=type_l]')).toMatchObject({ value: '5', disabled: true });
});

test('the first run downloads the encoder that is chosen', async () => {
  const backend = new FakeBackend();
  const calls: string[] = [];
  backend.project.bookmark = null;
  backend.models.encoder = { state: 'missing', name: 'standard' };
  backend.replies.set_encoder = ({ name }) => (calls.push(name), null);
  backend.replies.download_encoder = () => (calls.push('download'), null);
  await openWindow(backend);
  expect(textOf('[data-encoder=standard] b')).toBe('Standard · 500 MB');
  await click('[data-encoder=light]');
  expect(calls).toEqual(['light', 'download']);
});

test.each([
  ['informative', '', ['r1']],
  ['informative', 'bed', []],
  ['listed', '', []],
] as const)(
  'in the order %s, searching “%s”, F asks the models from %j',
  async (order, search, from) => {
    const backend = new FakeBackend();
    const asked: unknown[] = [];
    backend.choices.order = order;
    backend.replies.most_informative = ({ from }) => (asked.push(from), 'r2');
    const workspace = await openWindow(backend);
    workspace.list.search.text = search;
    press('f');
    await settle();
    expect([asked, workspace.desk?.view.review]).toEqual([from, 'r2']);
  },
);
