/** An attachment that gives its element the focus. `autofocus` yields to whatever has it. */
export function takeFocus(element: HTMLElement): void {
  element.focus({ preventScroll: true });
}
