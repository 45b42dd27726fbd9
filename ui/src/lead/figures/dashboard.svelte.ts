import { Fetched } from '../../api/fetched.svelte';
import type { Dashboard, Scope } from '../../api/types';
import { useWorkspace } from '../../shell/workspace.svelte';

/** Agreement leads with what annotators did on their own, before any return. */
export const ALL_WORK: Scope = { round: null, stage: null, independent: true };

/** The figures, with the scope that they are of. */
export type Scoped = Dashboard & { scope: Scope };

/** A tab's figures. They follow the scope and the lead's writes. */
export function useDashboard(scopeNow: () => Scope): Fetched<Scoped> {
  const { backend, lead } = useWorkspace();
  const fetched = new Fetched(async () => {
    const scope = scopeNow();
    return { scope, ...(await backend.call('dashboard', { scope })) };
  });
  $effect(() => {
    if (lead?.revision !== undefined) void fetched.load();
  });
  return fetched;
}
