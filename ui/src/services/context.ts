// The state that all features share. `App.svelte` provides each service as a context.

import { createContext } from 'svelte';
import type { Backend } from '../api/backend';
import type { Actions } from './actions';
import type { Commands } from './commands.svelte';
import type { Navigation } from './navigation.svelte';
import type { Preferences } from './preferences.svelte';
import type { OpenProject } from './project.svelte';
import type { Status } from './status.svelte';
import type { TypedText } from './typed.svelte';

export interface Services {
  backend: Backend;
  status: Status;
  navigation: Navigation;
  actions: Actions;
  commands: Commands;
  project: OpenProject;
  typed: TypedText;
  preferences: Preferences;
}

/** The services that one class or function depends on. */
export type Uses<Names extends keyof Services> = Pick<Services, Names>;

export const [useBackend, provideBackend] = createContext<Backend>();
export const [useStatus, provideStatus] = createContext<Status>();
export const [useNavigation, provideNavigation] = createContext<Navigation>();
export const [useActions, provideActions] = createContext<Actions>();
export const [useCommands, provideCommands] = createContext<Commands>();
export const [useProject, provideProject] = createContext<OpenProject>();
export const [usePreferences, providePreferences] = createContext<Preferences>();
export const [useTyped, provideTyped] = createContext<TypedText>();
