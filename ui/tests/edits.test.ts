import { expect, test } from 'vitest';
import { patchedReplies, type Changes } from '../src/api/edits';

test('a reply is patched onto the last that arrived, which stays as it was', async () => {
  const whole = { labels: [null, null], breaches: [0, 1] };
  const replies: (Changes | null)[] = [
    { serial: 1, patch: [{ op: 'replace', path: '', value: whole }] },
    null,
    {
      serial: 2,
      patch: [
        { op: 'replace', path: '/labels/0', value: 'claim' },
        { op: 'replace', path: '/breaches/0', value: 1 },
        { op: 'remove', path: '/breaches/1' },
      ],
    },
  ];
  const named: (number | null)[] = [];
  const edit = patchedReplies((_: string, held) => {
    named.push(held);
    const reply = replies.shift();
    return reply ? Promise.resolve(reply) : Promise.reject(new Error('The disk is full.'));
  });
  const first = await edit('a');
  await expect(edit('b')).rejects.toThrow('full');
  expect(await edit('c')).toEqual({ labels: ['claim', null], breaches: [1] });
  expect([first, named]).toEqual([{ labels: [null, null], breaches: [0, 1] }, [null, 1, 1]]);
});
