import type { Backup } from '../api/types';
import { fileName } from '../parts/wording';

export function projectName(path: string): string {
  return fileName(path).replace(/\.clausa$/, '');
}

/** The open project's first, and then the others in the order of their newest backups. */
export function byProject(backups: Backup[], open: string | undefined): [string, Backup[]][] {
  const paths = [...new Set(backups.map(({ project }) => project))];
  paths.sort((a, b) => Number(b === open) - Number(a === open));
  return paths.map((path) => [path, backups.filter(({ project }) => project === path)]);
}
