import type { Scheme } from '../../api/types';
import { labelName, linkTypeName } from '../../desk/scheme';
import type { Status } from '../../shell/status.svelte';
import { samePlace, type Answer, type Docket, type Matter, type Place } from './docket';

export type Mode = 'rule' | 'compose' | 'reason';

/** The lead's way through one docket: what is on screen, what was skipped, and the way back. */
export class Sitting {
  /** Null where nothing is left but what was skipped. */
  matter = $state.raw<Matter | null>(null);
  /** The matter once it has been painted. A key decides only the one that it saw. */
  inSight: Matter | null = null;
  skipped = $state.raw<Place[]>([]);
  history = $state.raw<{ matter: Matter; ruled: boolean; reason: string }[]>([]);
  /** An answer that nobody gave, while it is being put together. */
  draft = $state.raw<Answer | null>(null);
  readonly reason = $state({ text: '' });
  givingReason = $state(false);

  readonly docket: Docket;
  readonly #status: Status;

  constructor(docket: Docket, status: Status) {
    this.docket = docket;
    this.#status = status;
  }

  get mode(): Mode {
    if (this.givingReason) return 'reason';
    return this.draft ? 'compose' : 'rule';
  }

  /** Shows the most doubtful matter, or stays at `place` if that is still open. */
  async resume(place?: Place | null): Promise<void> {
    const same = place ? await this.docket.first((other) => samePlace(other, place)) : null;
    const [stays, reason, draft] = [same && this.#isAt(same), this.reason.text, this.draft];
    const painted = this.#show(same ?? (await this.#next()));
    if (stays) [this.reason.text, this.draft] = [reason, draft];
    await painted;
  }

  /** Whether a key that saw `seen` may act. If not, the lead is told. */
  admits(seen: Matter | null): seen is Matter {
    if (seen !== null && seen === this.matter) return true;
    if (this.matter) this.#status.say('Ignored a key that came before this clause was on screen.');
    return false;
  }

  async decide(matter: Matter, { label, link }: Answer, scheme: Scheme): Promise<void> {
    const [reason, draft] = [this.reason.text.trim(), this.draft];
    const next = await this.#next(matter);
    // Another review's matter can't be changed by this ruling, so it need not wait for the write.
    const painted = next && next.review !== matter.review ? this.#show(next) : null;
    try {
      await this.docket.rule(matter, { label, link }, reason);
    } catch (thrown) {
      await this.#show(matter);
      [this.reason.text, this.draft] = [reason, draft];
      throw thrown;
    }
    this.history = [...this.history, { matter, ruled: true, reason }];
    await (painted ?? this.resume());
    const linked = link ? `, ${linkTypeName(scheme, link.type)} ${link.target + 1}` : '';
    this.#status.say(`Ruled ${labelName(scheme, label)}${linked}.`);
  }

  async skip(matter: Matter): Promise<void> {
    this.skipped = [...this.skipped, matter];
    this.history = [...this.history, { matter, ruled: false, reason: this.reason.text }];
    await this.resume();
  }

  /** Starts from the top, with what was skipped. `enter` is called once there is something to show. */
  async start(enter?: () => void): Promise<void> {
    this.skipped = [];
    const painted = this.#show(await this.#next());
    enter?.();
    await painted;
  }

  async undo(): Promise<void> {
    const last = this.history.at(-1);
    if (!last) return this.#status.say('There is nothing to undo.');
    if (last.ruled) await this.docket.takeBack(last.matter);
    this.history = this.history.slice(0, -1);
    this.skipped = this.skipped.filter((place) => !samePlace(place, last.matter));
    await this.resume(last.matter);
    if (this.#isAt(last.matter)) this.reason.text = last.reason;
    this.#status.say(last.ruled ? 'Undid the ruling.' : 'Undid the skip.');
  }

  #isAt(place: Place): boolean {
    return this.matter !== null && samePlace(this.matter, place);
  }

  #next(...passed: Place[]): Promise<Matter | null> {
    const unwanted = [...this.skipped, ...passed];
    return this.docket.first((place) => !unwanted.some((other) => samePlace(other, place)));
  }

  async #show(matter: Matter | null): Promise<void> {
    this.matter = matter;
    this.inSight = this.draft = null;
    this.reason.text = '';
    this.givingReason = false;
    await new Promise(requestAnimationFrame);
    this.inSight = this.matter;
  }
}
