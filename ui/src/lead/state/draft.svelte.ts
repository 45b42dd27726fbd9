/** A copy to edit, which outlives its screen until it is saved or discarded. */
export class Draft<T> {
  value: T;
  saved: T;
  readonly changed: boolean;

  constructor(saved: T) {
    this.saved = $state.raw(saved);
    this.value = $state(structuredClone(saved));
    this.changed = $derived(JSON.stringify(this.value) !== JSON.stringify(this.saved));
  }

  /** Takes what the project now has, unless that would lose an edit. */
  follow(saved: T): void {
    if (this.changed) this.saved = saved;
    else this.reset(saved);
  }

  reset(saved: T = this.saved): void {
    this.saved = saved;
    this.value = structuredClone(saved);
  }
}
