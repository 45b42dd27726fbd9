export type Sight = ReturnType<typeof look>;

/** Runs in the window, and reads what is on screen. */
export function look() {
  const data = (selector: string) => document.querySelector<HTMLElement>(selector)?.dataset ?? {};
  const text = (parent: ParentNode, selector: string) =>
    parent.querySelector(selector)?.textContent.replace(/\s+/g, ' ').trim() ?? null;
  const lines = Array.from(document.querySelectorAll<HTMLElement>('.sheet li'));
  const clauses = lines.map((line) => ({
    text: text(line, '[data-text]') ?? '',
    label: line.dataset.label ?? null,
    suggestion: text(line, '.suggested .clipped'),
    inDoubt: line.querySelector('.in-doubt, .doubtful') !== null,
    place: line.dataset.place ?? null,
    link: text(line, '[data-link=saved]'),
    proposal: text(line, '[data-link=proposed]'),
    problem: text(line, '.problem'),
    note: text(line, '.note'),
    changed: line.querySelector('.changed') !== null,
  }));
  const focus = lines.findIndex((line) => line.getAttribute('aria-current') === 'true');
  return {
    busy: data('.window').busy !== 'false',
    screen: data('.window').screen,
    scope: data('.window').scope,
    review: Number(data('[data-review]').review),
    round: Number(data('[data-round]').round),
    status: data('[data-round]').status ?? null,
    saving: data('[data-saving]').saving,
    learned: Number(data('[data-learned]').learned ?? 0),
    total: Number(data('[data-total]').total ?? 0),
    failure: text(document, '.danger'),
    text: Array.from(document.querySelectorAll('[data-text]'), (piece) => piece.textContent).join(
      '',
    ),
    labels: clauses.map(({ label }) => label),
    clauses,
    focus,
    current: clauses[focus],
  };
}
