import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import { patchedReplies } from './edits';
import { tauriFrame, type Frame } from './frame';
import { Notices } from './notices';
import type { Commands, Failure, Notice, Pick } from './types';

/** All that the window asks of the app. */
export interface Backend {
  readonly frame: Frame;
  readonly notices: Notices;
  call<C extends keyof Commands>(
    command: C,
    args: Commands[C]['args'],
  ): Promise<Commands[C]['reply']>;
  /** Shows the system's file dialog. Null where the user chose nothing. */
  pick(pick: Pick): Promise<string | null>;
  /** The same, for any number of packets. */
  pickPackets(): Promise<string[]>;
  /** Starts the delivery of notices. */
  listen(): Promise<unknown>;
  /** Tells of files that are dragged over the window. */
  watchDrags(listener: (drag: Drag) => void): Promise<unknown>;
}

export interface Drag {
  phase: 'enter' | 'leave' | 'drop';
  paths: string[];
}

const edit = patchedReplies((request, held) => invoke('call_for_changes', { request, held }));

export const tauri: Backend = {
  frame: tauriFrame,
  notices: new Notices(),
  call(command, args) {
    const request = { command, args };
    return command === 'edit' ? edit(request) : invoke('call', { request });
  },
  pick: (pick) => invoke('pick', { pick }),
  pickPackets: () => invoke('pick_packets'),
  listen: () => listen<Notice>('notice', ({ payload }) => tauri.notices.publish(payload)),
  watchDrags: (listener) =>
    Promise.all(
      (['enter', 'leave', 'drop'] as const).map((phase) =>
        listen<{ paths?: string[] } | null>(`tauri://drag-${phase}`, ({ payload }) =>
          listener({ phase, paths: payload?.paths ?? [] }),
        ),
      ),
    ),
};

/** Tauri rejects with a bare string where a request never reached the app. */
export function failureOf(thrown: unknown): Failure {
  if (typeof thrown === 'object' && thrown !== null && 'code' in thrown && 'message' in thrown) {
    return thrown as Failure;
  }
  return { code: 'internal', message: thrown instanceof Error ? thrown.message : String(thrown) };
}
