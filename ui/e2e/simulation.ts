// A project in mid-production, for the guide's pictures: invented reviews, and a simulated team.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCorpus, type Review } from './corpus';
import { clausa, ROOT } from './programs';

/** How often each gives a neighbouring label, and how much of their share is done. */
const TEAM = {
  Ada: { slips: 0.06, done: 1 },
  Ben: { slips: 0.12, done: 0.8 },
  Cleo: { slips: 0.08, done: 0.9 },
  Dev: { slips: 0.25, done: 0.55 },
  Eva: { slips: 0.1, done: 0.7 },
};
const NEIGHBOURS: Record<string, string | undefined> = {
  premise: 'claim',
  claim: 'premise',
  background: 'other',
  other: 'background',
  recommendation: 'claim',
};
const [REVIEWS, PILOT, PRODUCTION] = [400, 30, 300];

let state = 1;
/** Park and Miller's generator, so that the pictures come out the same. */
function random(): number {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

function simulate(
  { annotations: [truth] }: Review,
  annotator: string,
  slips: number,
  blind: boolean,
) {
  const slip = (label: string | null, rate: number) =>
    (label && random() < rate ? NEIGHBOURS[label] : label) ?? label;
  const labels = truth?.labels.map((label) => slip(label, slips)) ?? [];
  const major = labels.indexOf('major_claim');
  const links = labels.flatMap((label, source) => {
    if (label !== 'claim' && label !== 'premise') return [];
    const given = truth?.links.find((link) => link.source === source);
    const { target = major, type = 'support' } = given ?? {};
    return {
      source,
      target: label === 'premise' && labels[target] === 'claim' ? target : major,
      type,
    };
  });
  const provenance = labels.map((label, clause) => {
    const value = slip(truth?.labels[clause] ?? null, 0.2);
    const shown = blind ? null : { value, confidence: 0.7, model: 'simulated' };
    const active_ms = Math.round((blind ? 4000 : 2500) * (0.5 + random()));
    return { via: shown?.value === label ? 'accepted' : 'chosen', shown, active_ms };
  });
  const active_ms = provenance.reduce((sum, { active_ms }) => sum + active_ms, 0);
  return { annotator, labels, links, provenance, conditions: { blind, active_ms } };
}

export async function simulateTeam(home: string): Promise<string> {
  const project = join(home, 'Hotels.clausa');
  const run = (command: string, ...args: string[]) => clausa(home, command, project, ...args);
  const write = (name: string, text: string) => (
    writeFileSync(join(home, name), text),
    join(home, name)
  );
  const lines = (records: object[]) => records.map((record) => JSON.stringify(record)).join('\n');
  const reviews = readCorpus(join(ROOT, 'assets/starter/invented-reviews.jsonl'))
    .filter(({ annotations }) => annotations[0]?.labels.includes('major_claim'))
    .slice(0, REVIEWS);

  await run('init');
  await run(
    'import',
    write('plain.jsonl', lines(reviews.map((review) => ({ ...review, annotations: [] })))),
  );
  await run('guidelines', '--set', write('guide.txt', 'A premise could be checked.'));
  const assign = (stage: string, each: number, limit: number) =>
    run(
      'assign',
      `--annotators=${Object.keys(TEAM).join()}`,
      `--stage=${stage}`,
      `--per-review=${each}`,
      `--limit=${limit}`,
    );
  await assign('Pilot', 5, PILOT);
  await assign('Production', 3, PRODUCTION);

  const shares = new Map<string, string[]>();
  for (const name of Object.keys(TEAM)) {
    const [packet, share] = [join(home, `${name}.clausa`), join(home, `${name}.jsonl`)];
    await run('packet', packet, '--annotator', name);
    await clausa(home, 'export', packet, share);
    for (const { text } of readCorpus(share)) shares.set(text, [...(shares.get(text) ?? []), name]);
  }
  const labelled = reviews.map((review, index) => {
    const names = shares.get(review.text) ?? [];
    const isPilot = names.length === 5;
    const annotations = Object.entries(TEAM)
      .filter(([name, { done }]) => names.includes(name) && (isPilot || index < done * REVIEWS))
      .map(([name, { slips }]) => {
        const round = simulate(review, name, isPilot ? 2 * slips : slips, index % 5 === 0);
        const stage = isPilot ? 'Pilot' : 'Production';
        return { ...round, conditions: { ...round.conditions, stage, guidelines: 1 } };
      });
    return { ...review, annotations };
  });
  await run('import', write('labelled.jsonl', lines(labelled)));
  return project;
}
