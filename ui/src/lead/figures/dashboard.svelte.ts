import { Fetched } from '../../api/fetched.svelte';
import type { Dashboard, Scope } from '../../api/types';
import { useBackend } from '../../services/context';
import { useLeadRead } from '../state/lead.svelte';

/** Agreement leads with what annotators did on their own, before any return. */
export const ALL_WORK: Scope = { round: null, stage: null, independent: true };

/** The figures, with the scope that they are of. */
export type Scoped = Dashboard & { scope: Scope };

/** A tab's figures. They follow the scope and the lead's writes. */
export function useDashboard(scopeNow: () => Scope): Fetched<Scoped> {
  const backend = useBackend();
  return useLeadRead(async () => {
    const scope = scopeNow();
    return { scope, ...(await backend.call('dashboard', { scope })) };
  });
}
