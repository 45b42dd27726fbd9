// A double click acts once, on any button or row. These run in the capture phase.

let firstTarget: EventTarget | null = null;

export function guardPress(event: MouseEvent): void {
  const { target, detail } = event;
  if (detail <= 1) firstTarget = target;
  // A clicked button must not keep the focus, or it would take the next Enter for itself.
  const isButton = target instanceof Element && target.closest('button') !== null;
  // A second press may select a word, but not open a list or a field that has come under it.
  if (isButton || target !== firstTarget) event.preventDefault();
}

/** `detail` counts the clicks in one place within the system's double-click time. */
export function guardClick(event: MouseEvent): void {
  if (event.detail <= 1) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
