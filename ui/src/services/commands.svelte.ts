import { withBindings } from '../keys/bindings';
import type { Command, InputSnapshot, Scope } from '../keys/command';
import type { Uses } from './context';
import { PaletteState } from './palette.svelte';

/** The commands with their current keys, which of them apply now, and the palette. */
export class Commands {
  readonly all: Command[];
  palette = $state.raw<PaletteState | null>(null);

  constructor(
    private readonly services: Uses<'actions' | 'navigation' | 'preferences'>,
    table: () => Command[],
  ) {
    this.all = $derived(withBindings(table(), services.preferences.keys));
  }

  get scope(): Scope {
    if (this.palette) return 'palette';
    return this.services.actions.job.running ? 'job' : this.services.navigation.screen.scope;
  }

  /** The text field that gets the keys that are typed. */
  get field(): { text: string } | null {
    return this.palette ?? this.services.navigation.screen.field ?? null;
  }

  find(id: string): Command | undefined {
    return this.all.find((command) => command.id === id);
  }

  /** Whether a click can run it. The search field takes the list's keys, but not its buttons. */
  reaches({ scopes }: Command): boolean {
    return scopes.includes(this.scope) || (this.scope === 'search' && scopes.includes('list'));
  }

  isEnabled(command: Command): boolean {
    return this.reaches(command) && (command.available?.() ?? true);
  }

  canRun(id: string): boolean {
    const command = this.find(id);
    return command !== undefined && this.reaches(command);
  }

  /** Runs a command for a click, if it still applies when its turn comes. */
  run(id: string): void {
    this.services.actions.act((snapshot) => this.canRun(id) && this.find(id)?.run(snapshot));
  }

  togglePalette(): void {
    const isListed = (command: Command) =>
      command.group !== undefined && command.id !== 'palette' && this.isEnabled(command);
    this.palette = this.palette ? null : new PaletteState(this.all.filter(isListed));
  }

  runFromPalette(snapshot: InputSnapshot, command = this.palette?.matches[this.palette.selected]) {
    if (!command) return;
    this.palette = null;
    return command.run(snapshot);
  }
}
