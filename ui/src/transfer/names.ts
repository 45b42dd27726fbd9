import type { FileNames } from '../api/types';
import type { Uses } from '../services/context';

/** A file's name for a label or a link type, which is not the id of one in the scheme. */
export interface ForeignName {
  kind: keyof FileNames;
  name: string;
  /** The id that its spelling leads to. */
  match: string | null;
}

/** Those that match nothing come first, since they need a choice. */
export async function matchNames(
  { backend, project }: Uses<'backend' | 'project'>,
  used: FileNames,
): Promise<ForeignName[]> {
  const foreign: ForeignName[] = [];
  for (const kind of ['labels', 'link_types'] as const) {
    const ids = project.scheme[kind].map(({ id }) => id);
    const names = used[kind].filter((name) => !ids.includes(name));
    const matches = names.length > 0 ? await backend.call('match_names', { names, ids }) : [];
    foreign.push(...names.map((name, index) => ({ kind, name, match: matches[index] ?? null })));
  }
  return foreign.sort((a, b) => Number(a.match !== null) - Number(b.match !== null));
}
