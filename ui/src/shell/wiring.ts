import type { Backend } from '../api/backend';
import { BackupsState } from '../backups/state.svelte';
import { deskCommands, openingCommands } from '../desk/commands';
import { Reviews } from '../desk/reviews';
import { HubLink } from '../hub/state.svelte';
import { actingOn, type Command } from '../keys/command';
import { leadCommands } from '../lead/commands';
import { goldCommands } from '../lead/gold/commands';
import { listCommands } from '../list/commands';
import { ListState } from '../list/state.svelte';
import { lookCommands } from '../looks/commands';
import { SecondLooks } from '../looks/state.svelte';
import { modelCommands } from '../models/commands';
import { Models } from '../models/state.svelte';
import { packetCommands } from '../packet/commands';
import { Actions } from '../services/actions';
import { Commands } from '../services/commands.svelte';
import { Navigation } from '../services/navigation.svelte';
import { Preferences } from '../services/preferences.svelte';
import { OpenProject } from '../services/project.svelte';
import { Status } from '../services/status.svelte';
import { TypedText } from '../services/typed.svelte';
import { Session } from '../start/session.svelte';
import { ImportState } from '../transfer/import.svelte';
import { shellCommands } from './commands';

export type Wired = ReturnType<typeof wire>;

/** A packet is one person's, and its reviews come from the lead. */
const NOT_IN_PACKETS = ['annotator', 'import', 'export-gold'];

/** Builds the services, and then each feature's state from those before it. */
export function wire(backend: Backend) {
  const base = { backend, status: new Status(), navigation: new Navigation() };
  const [actions, project] = [new Actions(base), new OpenProject(base)];
  const typed = new TypedText(backend, base.status);
  const preferences = new Preferences(backend.frame);
  const commands = new Commands({ ...base, actions, preferences }, table);
  const services = { ...base, actions, project, typed, preferences, commands };

  const [models, hub, list] = [
    new Models(services),
    new HubLink(services),
    new ListState(services),
  ];
  const reviews = new Reviews({ ...services, list, models });
  const looks = new SecondLooks({ ...services, reviews });
  const session = new Session({ ...services, list, models, hub, reviews });
  const backups = new BackupsState({ ...services, session });
  const importing = new ImportState(services);
  const wired = { ...services, models, hub, list, reviews, looks, session, backups, importing };

  /** Every command. Labels take the digits and `q w e y t i o p v b`, so the desk's others don't. */
  function table(): Command[] {
    const { scheme, is_packet } = project.view ?? {};
    const common = [
      ...actingOn(() => reviews.desk, scheme ? deskCommands(scheme) : []),
      ...actingOn(() => reviews, openingCommands),
      ...actingOn(() => list, listCommands),
      ...actingOn(() => looks, lookCommands),
      ...actingOn(() => models, modelCommands),
      ...actingOn(() => wired, shellCommands),
    ];
    const leads = [...leadCommands, ...(scheme ? goldCommands(scheme) : [])];
    if (!is_packet) return [...common, ...actingOn(() => session.lead, leads)];
    const allowed = common.filter(({ id }) => !NOT_IN_PACKETS.includes(id));
    return [...allowed, ...actingOn(() => wired, packetCommands)];
  }

  return wired;
}

export function launch({ backend, actions, commands, preferences, session }: Wired): void {
  actions.act(async () => {
    await backend.listen();
    await preferences.load();
    await backend.frame.watchMenus((id) => commands.run(id));
    await session.start();
  });
  // Behind the start, but not in its queue, where a failure of the start would drop it.
  void actions.queue
    .settled()
    .then(() => backend.frame.watchOpens((path) => actions.act(() => session.openFile(path))));
}

/** The command line may have written to the project while another window had the focus. */
export function regainFocus({ actions, commands, navigation, project }: Wired): void {
  actions.clock.touch();
  if (!['list', 'search', 'label'].includes(commands.scope)) return;
  actions.queue.push(() => navigation.screen.refresh && project.readAgain());
}
