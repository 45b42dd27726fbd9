import type { Format } from '../api/types';

interface Description {
  name: string;
  readable: boolean;
  /** For a format that can be written. A folder has an empty ending. */
  written?: { ending: string; about: string };
}

// prettier-ignore
const FORMATS: Record<Format, Description> = {
  jsonl: { name: 'JSON Lines', readable: true, written: { ending: '.jsonl', about: 'Clausa’s corpus format. Keeps everything.' } },
  csv: { name: 'CSV', readable: true, written: { ending: '.csv', about: 'A table, for R or pandas.' } },
  xlsx: { name: 'Excel', readable: true, written: { ending: '.xlsx', about: 'The same table, as a workbook.' } },
  ods: { name: 'OpenDocument spreadsheet', readable: true },
  json: { name: 'JSON', readable: true },
  text: { name: 'Plain text', readable: true },
  brat: { name: 'brat', readable: true, written: { ending: '', about: 'A folder of texts and standoff files.' } },
  label_studio: { name: 'Label Studio', readable: true, written: { ending: '.json', about: 'Tasks, with their config beside them.' } },
  doccano: { name: 'doccano', readable: true, written: { ending: '.jsonl', about: 'Spans and relations.' } },
  cas_json: { name: 'UIMA CAS JSON', readable: true, written: { ending: '', about: 'A folder, for INCEpTION.' } },
  prodigy: { name: 'Prodigy', readable: true },
  conll: { name: 'CoNLL', readable: false, written: { ending: '.conll', about: 'A token a line, for sequence taggers.' } },
  aif: { name: 'AIF', readable: true, written: { ending: '', about: 'A folder of argument graphs.' } },
  huggingface: { name: 'Hugging Face', readable: false, written: { ending: '', about: 'A dataset folder, with its card.' } },
};

const ALL = Object.entries(FORMATS) as [Format, Description][];

export const READABLE = ALL.flatMap(([format, { name, readable }]): [Format, string][] =>
  readable ? [[format, name]] : [],
);

export const WRITABLE = ALL.flatMap(([format, { name, written }]) =>
  written ? [{ format, name, ...written }] : [],
);

export function formatName(format: Format): string {
  return FORMATS[format].name;
}

export function endingOf(format: Format): string {
  return FORMATS[format].written?.ending ?? '';
}
