import { immutableJSONPatch, type JSONPatchDocument } from 'immutable-json-patch';
import type { AnnotationView } from './types';

/** What `src-tauri/src/changes.rs` makes of a reply. */
export interface Changes {
  serial: number;
  patch: JSONPatchDocument;
}

/** Rebuilds the replies to edits from patches. `held` names the reply that a patch applies to. */
export function patchedReplies<Request>(
  send: (request: Request, held: number | null) => Promise<Changes>,
): (request: Request) => Promise<AnnotationView> {
  let last: { serial: number; desk: AnnotationView } | null = null;
  return async (request) => {
    const held = last;
    const { serial, patch } = await send(request, held?.serial ?? null);
    last = { serial, desk: immutableJSONPatch<AnnotationView>(held?.desk ?? {}, patch) };
    return last.desk;
  };
}
