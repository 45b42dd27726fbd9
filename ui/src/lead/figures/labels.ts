import type { Scheme } from '../../api/types';
import { labelOf } from '../../desk/scheme';

export function labelName(scheme: Scheme, id: string): string {
  return labelOf(scheme, id)?.name ?? id;
}
