const SPARE_ROWS = 8;

/** Which rows of a long list are in view. Drawing only those keeps long lists fast. */
export class Viewport {
  top = $state(0);
  height = $state(0);

  constructor(readonly rowHeight: number) {}

  get first(): number {
    return Math.max(0, Math.floor(this.top / this.rowHeight) - SPARE_ROWS);
  }

  /** It may lie past the list's end. */
  get end(): number {
    return Math.ceil((this.top + this.height) / this.rowHeight) + SPARE_ROWS;
  }

  /** Scrolls as little as shows a row with its two neighbours. */
  reveal(scroller: HTMLElement, index: number): void {
    const lowest = (index + 2) * this.rowHeight - scroller.clientHeight;
    const highest = (index - 1) * this.rowHeight;
    scroller.scrollTop = Math.max(lowest, Math.min(scroller.scrollTop, highest));
    this.top = scroller.scrollTop;
  }
}
