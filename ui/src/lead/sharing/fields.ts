import { Fetched } from '../../api/fetched.svelte';
import type { MetaField } from '../../api/types';
import { useBackend } from '../../services/context';

/** The reviews' metadata fields. Only an import changes them, so they are read once. */
export function useFields(): Fetched<MetaField[]> {
  const backend = useBackend();
  const fields = new Fetched(() => backend.call('fields', {}));
  void fields.load();
  return fields;
}
