import { expect, test } from 'vitest';
import { FakeBackend, openWindow, slowly, textOf } from './fake';

test('Space opens the first review of the filter, and leaves the filter on', async () => {
  const backend = new FakeBackend();
  backend.replies.step_review = ({ query }) => (query.filter === 'flagged' ? 'r2' : 'r1');
  const workspace = await openWindow(backend);
  await slowly('Escape', '7', ' ');
  expect([workspace.desk?.view.review, workspace.list.filter]).toEqual(['r2', 'flagged']);
});

test('the filters count what the search finds', async () => {
  const backend = new FakeBackend();
  backend.replies.list_reviews = ({ limit }) => {
    const counts = limit === 0 ? { ...backend.project.counts, all: 1, new: 1 } : null;
    return { total: 0, rows: [], counts };
  };
  const { list } = await openWindow(backend);
  await slowly('Escape');
  expect(textOf('[data-filter=new]')).toBe('New 2');
  list.search.text = 'bed';
  await slowly('/');
  await expect.poll(() => textOf('[data-filter=new]'), { timeout: 5000 }).toBe('New 1');
});

test('a step back returns to a review that has left the filter', async () => {
  const backend = new FakeBackend();
  backend.project.bookmark = { review: 'r2', clause: { start: 0, end: 1 } };
  backend.replies.step_review = ({ from }) => (from === 'r2' ? 'r1' : null);
  const workspace = await openWindow(backend);
  await slowly('ArrowLeft', 'ArrowRight');
  expect(workspace.desk?.view.review).toBe('r2');
});
