import type { Command } from '../keys/command';

/** The commands that applied when the palette opened, narrowed by what is typed. */
export class PaletteState {
  selected = $state(0);
  #text = $state('');

  constructor(private readonly commands: Command[]) {}

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    this.selected = 0;
  }

  /** Those whose title starts with the text come first. */
  get matches(): Command[] {
    const text = this.#text.trim().toLowerCase();
    const holdsAll = ({ title }: Command) =>
      text.split(/\s+/).every((word) => title.toLowerCase().includes(word));
    const rank = ({ title }: Command) => (title.toLowerCase().startsWith(text) ? 0 : 1);
    return this.commands.filter(holdsAll).sort((a, b) => rank(a) - rank(b));
  }

  move(step: 1 | -1): void {
    const count = this.matches.length;
    if (count > 0) this.selected = (this.selected + step + count) % count;
  }
}
