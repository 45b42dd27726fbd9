import { expect, test } from 'vitest';
import type { ExportOptions } from '../src/api/types';
import { change, click, failure, FakeBackend, openWindow, settle, textOf } from './fake';

/** The export screen, over a folder in which `/taken` is already there. */
async function open(command = 'export') {
  const backend = new FakeBackend();
  const written: ExportOptions[] = [];
  backend.replies.preview_export = ({ options: { format, selection } }) => ({
    reviews: selection?.status === 'skipped' ? 0 : 2,
    annotations: 2,
    messages: format === 'conll' ? ['CoNLL has no place for notes.'] : [],
    notes: [],
    paths: [],
  });
  backend.replies.export = ({ path, options }) => {
    if (path === '/taken' && !options.overwrite) throw failure('exists', '/taken is already there');
    written.push(options);
    return { reviews: 2, annotations: 2, notes: [], messages: [], paths: [path] };
  };
  const workspace = await openWindow(backend);
  workspace.run('list');
  workspace.run(command);
  await settle();
  return { backend, written };
}

const BEFORE = '[aria-label="Before writing"]';

test('says what a format loses before anything is written', async () => {
  const { written } = await open();
  expect(textOf(BEFORE)).toContain('JSON Lines loses nothing');
  await click('input[value=conll]');
  expect([textOf(`${BEFORE} .callout`), written]).toEqual(['CoNLL has no place for notes.', []]);
});

test('overwrites only when asked to, and only for the choices that it asked about', async () => {
  const { backend, written } = await open();
  backend.picked = '/taken';
  await click('#export');
  expect([textOf('#overwrite'), written]).toEqual(['Overwrite', []]);
  await click('input[value=csv]');
  expect(textOf('#overwrite')).toBe('');

  await click('#export');
  await click('#overwrite');
  expect(written).toMatchObject([{ format: 'csv', overwrite: true }]);
  expect(textOf('main h2')).toBe('Exported 2 reviews');
});

test('“Export gold” starts with gold, and takes agreement as a percentage', async () => {
  const { backend, written } = await open('export-gold');
  backend.picked = '/free';
  await change('[name=agreement]', '80', ['input']);
  await click('#export');
  expect(written[0]?.selection).toMatchObject({ whose: { whose: 'gold' }, min_agreement: 0.8 });
});

test('choices that match nothing can’t be exported', async () => {
  await open();
  await change('[name=status]', 'skipped');
  expect([textOf(`${BEFORE} p`), textOf('#export:disabled')]).toEqual([
    'Nothing matches these choices.',
    'Export…',
  ]);
});
