import type { Team, Workload } from '../../api/types';
import { counted } from '../../parts/wording';

interface Advice {
  text: string;
  /** The command that does it, and its button's caption. */
  command: string;
  caption: string;
}

function toDo({ assigned, finished, skipped }: Workload): number {
  return assigned - finished - skipped;
}

/** The assignments of everyone who is not excluded. */
export function totalWorkload({ members }: Team): Workload {
  const sum = (field: keyof Workload) =>
    members.reduce((total, { excluded, progress }) => total + (excluded ? 0 : progress[field]), 0);
  return { assigned: sum('assigned'), finished: sum('finished'), skipped: sum('skipped') };
}

/** What the lead could do now, the most pressing first. */
export function adviceFor(team: Team, hasHub = false): Advice[] {
  const work = totalWorkload(team);
  const advice: Advice[] = [];
  const add = (command: string, caption: string, text: string) =>
    advice.push({ command, caption, text });

  if (team.reviews + team.excluded === 0) {
    add('import', 'Import reviews', 'The project has no reviews yet.');
  }
  if (team.open_flags > 0) {
    add('tab:inbox', 'Open the inbox', `Answer ${counted(team.open_flags, 'flag')}.`);
  }
  if (team.conflicts > 0) {
    const text = `In ${counted(team.conflicts, 'review')}, two copies of a file decided differently.`;
    add('conflicts', 'List the conflicts', text);
  }
  if (team.guidelines.length === 0 && work.finished === 0) {
    add('tab:setup', 'Set up', 'Check the scheme, and write the first guidelines.');
  }
  if (toDo(work) > 0) {
    const count = counted(toDo(work), 'assignment');
    if (hasHub) add('tab:hub', 'Hub', `${count} to do. The work comes in through the hub.`);
    else
      add(
        'tab:packets',
        'Packets',
        `${count} to do. Send packets out, and merge those that return.`,
      );
  }
  if (work.finished > 0) {
    add('tab:agreement', 'Read the agreement', 'See which labels the team confuses.');
    add('tab:reviews', 'List the reviews', 'Return the worst reviews for another round.');
  }
  if (team.unassigned > 0) {
    const left = counted(team.unassigned, 'review');
    const pilot = 'Share out a small pilot, with everyone on the same reviews.';
    add('tab:sharing', 'Share out', work.assigned === 0 ? pilot : `Share out the other ${left}.`);
  }
  if (work.finished > 0) add('tab:gold', 'Settle gold', 'Turn the votes into gold.');
  if (team.with_gold > 0) {
    add('tab:publish', 'Publish', `Release the gold of ${counted(team.with_gold, 'review')}.`);
  }
  return advice;
}
