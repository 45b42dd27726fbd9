// The programs that a journey runs.

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';

export const ROOT = resolve(import.meta.dirname, '../..');

export function built(name: 'clausa' | 'clausa-desktop'): string {
  const profile = process.env.CLAUSA_PROFILE ?? 'debug';
  const path = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', profile, name);
  if (!existsSync(path)) throw new Error(`${path} is missing; run cargo test --workspace --no-run`);
  return path;
}

export function tauriDriver(): string {
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    join(homedir(), '.cache/clausa/tools/bin'),
  ];
  const path = folders.map((folder) => join(folder, 'tauri-driver')).find(existsSync);
  if (!path) throw new Error('tauri-driver is missing; run cargo install tauri-driver --locked');
  return path;
}

/** Keeps settings in `home`, and stays off the network and off any desktop but the test's own. */
export function environment(home: string): NodeJS.ProcessEnv {
  return {
    // The default is several times slower.
    CLAUSA_ENCODER: 'sentence-transformers/all-MiniLM-L6-v2',
    ...process.env,
    CLAUSA_HOME: home,
    HF_HUB_OFFLINE: '1',
    XDG_CONFIG_HOME: join(home, 'config'),
    XDG_DATA_HOME: join(home, 'data'),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, 'no-bus')}`,
    GSETTINGS_BACKEND: 'memory',
    GDK_BACKEND: 'x11',
    GTK_USE_PORTAL: '0',
    NO_AT_BRIDGE: '1',
  };
}

/** For a journey that needs no encoder, or its absence. */
export function withoutEncoder(home: string): NodeJS.ProcessEnv {
  return { HF_HOME: join(home, 'no-models'), HF_HUB_CACHE: '', CLAUSA_ENCODER: '' };
}

const run = promisify(execFile);

export async function clausa(home: string, ...args: string[]): Promise<string> {
  return (await run(built('clausa'), args, { env: environment(home) })).stdout;
}

export async function xdotool(...args: string[]): Promise<string> {
  return (await run('xdotool', args)).stdout.trim();
}

/** The id of the visible X window with this title, or an empty string. */
export function windowTitled(title: string): Promise<string> {
  return xdotool('search', '--onlyvisible', '--name', `^${title}$`).catch(() => '');
}

/** From the X server. WebKit's own waits for a new frame, which a still page may never draw. */
export async function photograph(window: string, path: string): Promise<void> {
  await run('maim', ['--hidecursor', '--window', window, path]);
}
