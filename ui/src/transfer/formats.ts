import type { Format } from '../api/types';

export const READABLE: [Format, string][] = [
  ['csv', 'CSV'],
  ['jsonl', 'JSON Lines'],
  ['json', 'JSON'],
  ['text', 'Plain text'],
  ['xlsx', 'Excel'],
  ['ods', 'OpenDocument spreadsheet'],
];

export interface Writable {
  format: Format;
  name: string;
  about: string;
  /** Empty for a folder. */
  ending: string;
}

export const WRITABLE: [Writable, ...Writable[]] = [
  {
    format: 'jsonl',
    name: 'Clausa corpus (JSON Lines)',
    about:
      'Every review, annotator and round, with clauses, links and notes. Clausa reads it back.',
    ending: '.jsonl',
  },
];
