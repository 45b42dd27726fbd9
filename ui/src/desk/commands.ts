import type { Scheme } from '../api/types';
import type { Command, CommandOn } from '../keys/command';
import { inList } from '../list/commands';
import { inUse } from '../review/scheme';
import { nextUndecided } from './advance';
import { nextChange, startComparing, stepRound, stopComparing } from './comparing';
import { commitSplit, merge, moveCut, startSplit } from './cutting';
import { keep, keepRest } from './keeping';
import { clearLabel, label, takeConfident, takeSuggestion } from './labelling';
import * as linking from './linking';
import { commitDraft, startNote, toggleFlag } from './notes';
import { isConfident } from './offers';
import { showAnswer } from './practice';
import type { Reviews } from './reviews';
import { finish, finishAnyway, leaveAnswer, skip, startRound, stepReview } from './rounds';
import type { DeskState } from './state.svelte';

type Entry = Omit<CommandOn<DeskState>, 'scopes' | 'group'> & Partial<Pick<Command, 'scopes'>>;

/** The commands of the annotation screen. */
export function deskCommands(scheme: Scheme): CommandOn<DeskState>[] {
  const types = inUse(scheme.link_types)
    .slice(0, 2)
    .map((type, index) => ({
      ...type,
      key: index === 0 ? 's' : 'a',
    }));
  const labels = inUse(scheme.labels).map(({ id, name, key }): Entry => ({
    id: `label:${id}`,
    title: `Label as ${name}`,
    keys: key ? [key] : [],
    fixed: true,
    run: (desk, snapshot) => label(desk, snapshot, id),
  }));
  const linkAs = types.map(({ id, name, key }): Entry => ({
    id: `link-as:${id}`,
    title: `Link as ${name} to the likeliest target, or retype the link`,
    keys: [key],
    hint: name,
    run: (desk, snapshot) => linking.linkAs(desk, snapshot, id),
  }));
  const commitAs = types.map(({ id, name, key }): Entry => ({
    id: `commit-as:${id}`,
    title: `Make the link as ${name}`,
    keys: [key],
    hint: name,
    run: (desk, snapshot) => linking.commitLink(desk, snapshot, { type: id }),
  }));

  return [
    ...group('Labels', 'label', [...labels, ...LABELS]),
    ...group('Links', 'label', [
      START_LINK,
      ...linkAs,
      ...linkTo(false),
      ...linkTo(true),
      ...LINKS,
    ]),
    ...group('While linking', 'link', [...LINKING, ...commitAs]),
    ...group('Clauses', 'label', CLAUSES),
    ...group('While splitting', 'split', SPLITTING),
    ...group('Reviews and rounds', 'label', REVIEWS),
    ...group('While comparing', 'compare', COMPARING),
    ...group('After practice', 'answer', PRACTICE),
    ...group('Moving', 'label', MOVING),
    ...group(undefined, 'write', LEAVING),
  ];
}

function group(group: string | undefined, mode: DeskState['mode']['kind'], entries: Entry[]) {
  return entries.map((entry) => ({ group, scopes: [mode], ...entry }));
}

// prettier-ignore
export const openingCommands: CommandOn<Reviews>[] = [
  { ...inList, id: 'open-review', title: 'Open the review', keys: ['enter'], run: (reviews) => reviews.openSelected() },
  { ...inList, id: 'resume', title: 'Open the first review to do', keys: ['space'], run: (reviews) => reviews.openFirstToDo() },
];

function linkTo(otherType: boolean): Entry[] {
  const [id, keys, as] = otherType
    ? ['link-other-to', 'alt+shift', ', with the other type']
    : ['link-to', 'alt', ''];
  return linking.TARGET_KEYS.map((digit, place) => ({
    id: `${id}:${place + 1}`,
    title: `Link to target ${place + 1}${as}`,
    family: `Link to the target with that number${as}`,
    keys: [`${keys}+${digit}`],
    available: (desk) => place < linking.numberedTargets(desk).length,
    run: (desk, snapshot) => linking.linkTo(desk, snapshot, place, otherType),
  }));
}

const mayCut = (desk: DeskState) => !desk.view.brief.cuts_locked;
const isFinished = (desk: DeskState) => desk.round.status === 'finished';

// One command a line or two reads better as a table than as Prettier would set it.
// prettier-ignore
const LABELS: Entry[] = [
  { id: 'take', title: 'Take the suggested label, or the proposed link', keys: ['enter'], run: takeSuggestion,
    available: (desk) => (desk.offer().label ?? desk.offer().link) !== null },
  { id: 'take-confident', title: 'Take the confident labels in view', keys: ['.'], run: takeConfident,
    available: (desk) => [...desk.offers.values()].some(isConfident) },
  { id: 'keep', title: 'Keep the last round’s label and link', keys: ['k'], run: keep,
    available: (desk) => desk.view.last_round !== null },
  { id: 'keep-rest', title: 'Keep all the rest of the last round', keys: ['shift+k'], run: keepRest,
    available: (desk) => desk.view.last_round !== null && !isFinished(desk) },
  { id: 'clear', title: 'Clear the label', keys: ['backspace', 'delete'], run: clearLabel,
    available: (desk) => desk.round.labels[desk.focus] !== null },
];

// prettier-ignore
const START_LINK: Entry =
  { id: 'link', title: 'Start a link', keys: ['l'], hint: 'Link', run: linking.startLink };

// prettier-ignore
const LINKS: Entry[] = [
  { id: 'unlink', title: 'Remove the link, or turn down the proposed one', keys: ['u'], hint: 'No link',
    scopes: ['label', 'link'], run: linking.unlink },
  { id: 'take-links', title: 'Take the proposed links in view', keys: ['shift+enter'], hint: 'All links in view', run: linking.takeAllLinks,
    available: (desk) => [...desk.offers.values()].some((offer) => offer.link) },
];

// prettier-ignore
const LINKING: Entry[] = [
  { id: 'target-up', title: 'Move the target to the allowed clause above', keys: ['arrowup'], hint: 'Up', repeats: true,
    run: (desk) => linking.moveTarget(desk, -1) },
  { id: 'target-down', title: 'Move the target to the allowed clause below', keys: ['arrowdown'], hint: 'Down', repeats: true,
    run: (desk) => linking.moveTarget(desk, 1) },
  { id: 'any-up', title: 'Move the target to any clause above', keys: ['shift+arrowup'], repeats: true,
    run: (desk) => linking.moveTarget(desk, -1, true) },
  { id: 'any-down', title: 'Move the target to any clause below', keys: ['shift+arrowdown'], repeats: true,
    run: (desk) => linking.moveTarget(desk, 1, true) },
  { id: 'shortlist-next', title: 'Choose the next likely target', keys: ['tab'], hint: 'Next likely',
    run: (desk) => linking.cycleShortlist(desk, 1) },
  { id: 'shortlist-previous', title: 'Choose the previous likely target', keys: ['shift+tab'],
    run: (desk) => linking.cycleShortlist(desk, -1) },
  { id: 'type-next', title: 'Next link type', keys: ['arrowright'], hint: 'Type', run: (desk) => linking.cycleType(desk, 1) },
  { id: 'type-previous', title: 'Previous link type', keys: ['arrowleft'], run: (desk) => linking.cycleType(desk, -1) },
  { id: 'commit-link', title: 'Make the link as shown', keys: ['enter'], hint: 'As shown', run: linking.commitLink },
];

// prettier-ignore
const CLAUSES: Entry[] = [
  { id: 'split', title: 'Split the clause', keys: ['x'], hint: 'Split', run: startSplit, available: mayCut },
  { id: 'merge', title: 'Merge with the next clause', keys: ['m'], hint: 'Merge', run: (desk, snapshot) => merge(desk, snapshot, 'next'),
    available: (desk) => mayCut(desk) && desk.focus < desk.round.clauses.length - 1 },
  { id: 'merge-previous', title: 'Merge with the previous clause', keys: ['shift+m'], run: (desk, snapshot) => merge(desk, snapshot, 'previous'),
    available: (desk) => mayCut(desk) && desk.focus > 0 },
  { id: 'flag', title: 'Flag or unflag the clause', keys: ['g'], hint: 'Flag', run: (desk, snapshot) => toggleFlag(desk, snapshot, 'clause') },
  { id: 'note', title: 'Write a note on the clause', keys: ['n'], hint: 'Note', run: (desk) => startNote(desk, 'clause') },
];

// prettier-ignore
const SPLITTING: Entry[] = [
  { id: 'cut-left', title: 'Move the cut a word back', keys: ['arrowleft'], hint: 'Earlier', repeats: true, run: (desk) => moveCut(desk, -1) },
  { id: 'cut-right', title: 'Move the cut a word forward', keys: ['arrowright'], hint: 'Later', repeats: true, run: (desk) => moveCut(desk, 1) },
  { id: 'commit-split', title: 'Split at the cut', keys: ['enter', 'x'], hint: 'Split here', run: commitSplit },
];

// prettier-ignore
const REVIEWS: Entry[] = [
  { id: 'finish', title: 'Finish the review and open the next', keys: ['f', 'mod+enter'], run: finish },
  { id: 'override', title: 'Finish despite a broken rule, with a reason', keys: ['shift+f'], run: finishAnyway,
    available: (desk) => desk.round.breaches.length > 0 && !isFinished(desk) },
  { id: 'skip', title: 'Skip the review', keys: ['j'], hint: 'Skip', run: skip },
  { id: 'flag-review', title: 'Flag or unflag the review', keys: ['shift+g'], run: (desk, snapshot) => toggleFlag(desk, snapshot, 'review') },
  { id: 'note-review', title: 'Write a note on the review', keys: ['shift+n'], run: (desk) => startNote(desk, 'review') },
  { id: 'new-round', title: 'Start a new round', keys: ['r'], run: startRound, available: isFinished },
  { id: 'compare', title: 'Compare two rounds', keys: ['c'], run: startComparing, available: (desk) => desk.view.rounds.length > 1 },
];

// prettier-ignore
const COMPARING: Entry[] = [
  { id: 'beside-earlier', title: 'Compare with an earlier round', keys: ['arrowleft'], run: (desk) => stepRound(desk, 'beside', -1) },
  { id: 'beside-later', title: 'Compare with a later round', keys: ['arrowright'], run: (desk) => stepRound(desk, 'beside', 1) },
  { id: 'shown-earlier', title: 'Show an earlier round', keys: ['shift+arrowleft'], run: (desk) => stepRound(desk, 'shown', -1) },
  { id: 'shown-later', title: 'Show a later round', keys: ['shift+arrowright'], run: (desk) => stepRound(desk, 'shown', 1) },
  { id: 'next-change', title: 'Go to the next change', keys: ['space'], hint: 'Next change', run: nextChange },
  { id: 'stop-comparing', title: 'Stop comparing', keys: ['escape', 'c'], hint: 'Done', run: stopComparing },
];

// prettier-ignore
const PRACTICE: Entry[] = [
  { id: 'answer', title: 'See the gold answer to a practice review', keys: [], scopes: ['label'], run: showAnswer,
    available: (desk) => desk.view.brief.practice_answer !== null },
  { id: 'leave-answer', title: 'Go on to the next review', keys: ['enter', 'f'], run: leaveAnswer },
  { id: 'close-answer', title: 'Go back to your own answer', keys: ['escape'], hint: 'Back to my answer',
    run: (desk) => (desk.mode = { kind: 'label' }) },
];

const READING: Command['scopes'] = ['label', 'compare'];

// prettier-ignore
const MOVING: Entry[] = [
  { id: 'down', title: 'Next clause', keys: ['arrowdown'], scopes: READING, repeats: true, run: (desk) => desk.moveTo(desk.focus + 1) },
  { id: 'up', title: 'Previous clause', keys: ['arrowup'], scopes: READING, repeats: true, run: (desk) => desk.moveTo(desk.focus - 1) },
  { id: 'first', title: 'First clause', keys: ['home'], scopes: READING, run: (desk) => desk.moveTo(0) },
  { id: 'last', title: 'Last clause', keys: ['end'], scopes: READING, run: (desk) => desk.moveTo(Infinity) },
  { id: 'undecided', title: 'Next clause that needs a label or a link', keys: ['space'],
    run: (desk) => desk.moveTo(nextUndecided(desk, desk.focus + 1) ?? desk.focus) },
  { id: 'next-review', title: 'Next review', keys: ['arrowright', 'pagedown'], run: (desk) => stepReview(desk, 'next') },
  { id: 'previous-review', title: 'Previous review', keys: ['arrowleft', 'pageup'], run: (desk) => stepReview(desk, 'previous') },
];

// prettier-ignore
const LEAVING: Entry[] = [
  { id: 'commit-draft', title: 'Save', keys: ['enter', 'mod+enter'], hint: 'Save', run: commitDraft },
  { id: 'cancel', title: 'Cancel', keys: ['escape'], scopes: ['link', 'split', 'write'],
    run: (desk) => (desk.mode = { kind: 'label' }) },
];
