import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';

/** All that the page asks of the native window around it. */
export interface Frame {
  /** What `keep` was last given on this computer. Anyone may have edited the file since. */
  recall(): Promise<unknown>;
  keep(preferences: object): Promise<unknown>;
  zoom(factor: number): Promise<unknown>;
  /** Dims the menu items of all other commands. */
  enableMenus(commands: string[]): Promise<unknown>;
  watchMenus(listener: (command: string) => void): Promise<unknown>;
  /** Tells of projects that the system asks to be opened, also one from before the call. */
  watchOpens(listener: (path: string) => void): Promise<unknown>;
}

export const tauriFrame: Frame = {
  recall: () => invoke('preferences'),
  keep: (preferences) => invoke('keep_preferences', { preferences }),
  zoom: (factor) => invoke('zoom', { factor }),
  enableMenus: (commands) => invoke('enable_menus', { commands }),
  watchMenus: (listener) => listen<string>('menu', ({ payload }) => listener(payload)),
  async watchOpens(listener) {
    const take = async () => {
      const path = await invoke<string | null>('take_opened');
      if (path !== null) listener(path);
    };
    await listen('opened', () => void take());
    await take();
  },
};
