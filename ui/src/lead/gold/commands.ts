import type { Scheme } from '../../api/types';
import type { Moment } from '../../desk/offers';
import { inUse } from '../../desk/scheme';
import type { Command, Scope } from '../../keys/command';
import type { Workspace } from '../../shell/workspace.svelte';
import { nearestLink, relabel, targetsFor } from './answers';
import type { Answer, Matter } from './docket';
import type { Sitting } from './sitting.svelte';

/** Runs on the matter that was on screen when the key went down, or not at all. */
function onMatter(run: (sitting: Sitting, matter: Matter, workspace: Workspace) => unknown) {
  return (workspace: Workspace, { matter }: Moment) => {
    const sitting = workspace.lead?.gold.sitting;
    return sitting?.admits(matter) && run(sitting, matter, workspace);
  };
}

function decide(answerOf: (matter: Matter, sitting: Sitting) => Answer | null | undefined) {
  return onMatter((sitting, matter, { project }) => {
    const answer = answerOf(matter, sitting);
    return answer && project && sitting.decide(matter, answer, project.scheme);
  });
}

export const chooseOption = (index: number) => decide(({ options }) => options[index]);

export function compose(change: (draft: Answer, matter: Matter) => Answer) {
  return onMatter((sitting, matter) => {
    if (sitting.draft) sitting.draft = change(sitting.draft, matter);
  });
}

const standing = ({ options }: Matter) => options.find(({ standing }) => standing);

function keep(workspace: Workspace, moment: Moment) {
  const sitting = workspace.lead?.gold.sitting;
  // At the end of the list, Enter is the way on.
  if (sitting?.matter !== null) return decide(standing)(workspace, moment);
  if (moment.matter !== null) return;
  return sitting.skipped.length > 0 ? sitting.start() : workspace.lead?.gold.rise();
}

function leave(workspace: Workspace) {
  if (workspace.status.failure !== null) workspace.status.failure = null;
  else if (workspace.panel) workspace.panel = null;
  else return workspace.lead?.gold.rise();
}

function giveReason(giving: boolean, { lead }: Workspace, erase = false) {
  const sitting = lead?.gold.sitting;
  if (!sitting?.matter) return;
  sitting.givingReason = giving;
  if (erase) sitting.reason.text = '';
}

/** The commands of the gold tab. */
export function goldCommands(scheme: Scheme): Command[] {
  const linkOf = (draft: Answer, matter: Matter) =>
    draft.link ?? nearestLink(scheme, matter, draft.label);
  const aim = (step: 1 | -1) =>
    compose((draft, matter) => {
      const [link, targets] = [linkOf(draft, matter), targetsFor(scheme, matter, draft.label)];
      if (!link || !draft.link) return { ...draft, link };
      const beyond = targets.filter((target) => Math.sign(target - link.target) === step);
      const target = beyond.at(step === 1 ? 0 : -1) ?? link.target;
      return { ...draft, link: { ...link, target } };
    });
  const retype = (type: string) =>
    compose((draft, matter) => {
      const link = linkOf(draft, matter);
      return { ...draft, link: link && { ...link, type } };
    });
  const within = (scope: Scope, group?: string) => ({ scopes: [scope], group });
  const [gold, rule] = [within('gold', 'Gold'), within('rule', 'Adjudicating')];
  const [composing, reason] = [within('compose', 'Giving another answer'), within('reason')];
  const hasMatter = ({ lead }: Workspace) => lead?.gold.sitting?.matter != null;

  // prettier-ignore
  return [
    { ...gold, id: 'settle', title: 'Settle gold', keys: [], run: ({ lead }) => lead?.gold.settle() },
    { ...gold, id: 'adjudicate', title: 'Adjudicate the disputes', keys: ['enter'],
      available: ({ lead }) => Boolean(lead?.gold.docket.left), run: ({ lead }) => lead?.gold.sit(lead.gold.disputes) },
    { ...gold, id: 'check-gold', title: 'Check gold with a model', keys: [],
      available: ({ lead }) => Boolean(lead?.team.value?.with_gold), run: ({ lead }) => lead?.gold.check() },

    ...Array.from({ length: 9 }, (_, index): Command => (
      { ...rule, family: 'Rule for the answer with that number', id: `option:${index + 1}`, title: `Rule for answer ${index + 1}`,
        keys: [`${index + 1}`], run: chooseOption(index) })),
    { ...rule, id: 'keep-gold', title: 'Rule for the answer that gold has now', keys: ['enter'], run: keep },
    { ...rule, id: 'compose', title: 'Give another answer', keys: ['o'], available: hasMatter,
      run: onMatter((sitting, matter) => (sitting.draft = standing(matter) ?? matter.options[0] ?? null)) },
    { ...rule, id: 'give-reason', title: 'Give a reason for the next ruling', keys: ['r'], scopes: ['rule', 'compose'], available: hasMatter,
      run: (workspace) => giveReason(true, workspace) },
    { ...rule, id: 'skip-matter', title: 'Skip the clause', keys: ['s', 'arrowright'], available: hasMatter,
      run: onMatter((sitting, matter) => sitting.skip(matter)) },
    { ...rule, id: 'undo-ruling', title: 'Undo the last ruling or skip', keys: ['z', 'mod+z'],
      available: ({ lead }) => Boolean(lead?.gold.sitting?.history.length), run: ({ lead }) => lead?.gold.sitting?.undo() },
    { ...rule, id: 'inspect-matter', title: 'Show everyone’s rounds of the review', keys: ['i'], available: hasMatter,
      run: onMatter((_, { review, clause }, { lead }) => lead?.inspect(review, clause)) },
    { ...rule, id: 'leave-sitting', title: 'Stop adjudicating', keys: ['escape'], run: leave },

    ...inUse(scheme.labels).map(({ id, name, key }): Command => (
      { ...composing, id: `compose:${id}`, title: `Answer ${name}`, keys: key ? [key] : [], fixed: true,
        run: compose((draft, matter) => relabel(scheme, matter, draft, id)) })),
    ...inUse(scheme.link_types).map(({ id, name }, index): Command => (
      { ...composing, id: `compose-link:${id}`, title: `Link as ${name}`, keys: ['s', 'a'].slice(index, index + 1), run: retype(id) })),
    { ...composing, id: 'compose-up', title: 'An earlier target', keys: ['arrowup'], repeats: true, run: aim(-1) },
    { ...composing, id: 'compose-down', title: 'A later target', keys: ['arrowdown'], repeats: true, run: aim(1) },
    { ...composing, id: 'compose-unlink', title: 'No link', keys: ['u'], run: compose((draft) => ({ ...draft, link: null })) },
    { ...composing, id: 'compose-rule', title: 'Rule for this answer', keys: ['enter'], run: decide((_, { draft }) => draft) },
    { ...composing, id: 'compose-cancel', title: 'Back to the given answers', keys: ['escape'], run: onMatter((sitting) => (sitting.draft = null)) },

    { ...reason, id: 'reason-keep', title: 'Keep the reason', keys: ['enter'], run: (workspace) => giveReason(false, workspace) },
    { ...reason, id: 'reason-drop', title: 'Drop the reason', keys: ['escape'], run: (workspace) => giveReason(false, workspace, true) },
  ];
}
