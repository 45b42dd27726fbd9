<script lang="ts">
  import { untrack } from 'svelte';
  import type { Allotment, Team } from '../../api/types';
  import AddName from '../../parts/AddName.svelte';
  import Choices from '../../parts/Choices.svelte';
  import Field from '../../parts/Field.svelte';
  import { counted, number } from '../../parts/wording';
  import { useStatus } from '../../services/context';
  import { useLead } from '../state/lead.svelte';
  import { anyReview, asPlanned, isFiltered } from './choice';
  import ChoiceFields from './ChoiceFields.svelte';
  import StageField from './StageField.svelte';

  const { team, done }: { team: Team; done: (allotment: Allotment) => void } = $props();
  const lead = useLead();
  const status = useStatus();

  const { members, stages, unassigned } = untrack(() => team);
  // The guidelines are tried on a few reviews first.
  const PILOT = 30;
  const limit = stages.length === 0 && unassigned > PILOT ? PILOT : null;
  let chosen = $state(members.filter((m) => m.progress.assigned > 0).map(({ name }) => name));
  let added = $state<string[]>([]);
  let stage = $state(stages.at(-1)?.stage.name ?? 'Pilot');
  let choice = $state(anyReview());
  const planned = $derived(asPlanned($state.snapshot(choice)));
  // An empty number field is null.
  const counts = $state<
    Record<'perReview' | 'limit' | 'checks' | 'practice' | 'blind' | 'seed', number | null>
  >({ perReview: 3, limit, checks: 0, practice: 0, blind: 10, seed: 1 });

  const known = $derived([...new Set([...team.members.map(({ name }) => name), ...added])]);
  const names = $derived(
    known.filter((name) => !team.members.some((m) => m.excluded && m.name === name)),
  );
  const annotators = $derived(names.filter((name) => chosen.includes(name)));
  const perReview = $derived(counts.perReview ?? 1);
  const isPossible = $derived(team.reviews > 0 && perReview <= annotators.length);
  const lacksSize = $derived(choice.strata.length > 0 && counts.limit === null);

  const forecast = $derived.by(() => {
    if (team.reviews === 0) return 'Import some reviews first.';
    if (annotators.length === 0) return 'Name the annotators first.';
    if (!isPossible) return `${perReview} a review needs at least ${perReview} annotators.`;
    if (lacksSize) return 'Say how many reviews to draw.';
    const reviews = Math.min(counts.limit ?? Infinity, planned.ids?.length ?? team.unassigned);
    if (reviews === 0)
      return `All are shared out. This adds annotators until each has ${perReview}.`;
    const roughly = isFiltered(choice) ? 'Up to' : 'About';
    return `${roughly} ${counted(Math.round((reviews * perReview) / annotators.length), 'review')} each.`;
  });

  function add(text: string) {
    for (const typed of text.split(',').map((name) => name.trim())) {
      const name = known.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed;
      if (name === '') continue;
      added.push(name);
      chosen.push(name);
      if (!names.includes(name)) status.show(`${name} is excluded. Restore them first.`);
    }
  }

  function submit(event: Event) {
    event.preventDefault();
    const plan = {
      annotators,
      per_review: perReview,
      stage: stage.trim() || null,
      limit: counts.limit,
      ...planned,
      checks: counts.checks ?? 0,
      practice: counts.practice ?? 0,
      blind_share: (counts.blind ?? 0) / 100,
      seed: counts.seed ?? 0,
    };
    lead.submit(async () => done(await lead.save('assign', { plan })));
  }
</script>

<Choices name="Annotators" options={names.map((name) => ({ id: name, name }))} bind:chosen />
<AddName id="new-annotators" hint="Add annotators, such as Ben, Cleo" {add} />

<!-- Enter in a field would share out a plan that is half filled in. -->
<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<form
  onsubmit={submit}
  onkeydown={(event) =>
    event.key === 'Enter' && event.target instanceof HTMLInputElement && event.preventDefault()}
>
  <StageField stages={team.stages} blank="None" bind:name={stage} />
  <Field name="Annotators a review" hint="A review with fewer gets more annotators.">
    <input type="number" name="per-review" min="1" required bind:value={counts.perReview} />
  </Field>
  <Field
    name="Only this many reviews"
    hint="Drawn at random. {number(team.unassigned)} are unassigned."
  >
    <input type="number" name="limit" min="1" placeholder="All" bind:value={counts.limit} />
  </Field>
  <Field name="Blind share, in %" hint="Shown with no suggestions, to measure bias.">
    <input type="number" name="blind" min="0" max="100" bind:value={counts.blind} />
  </Field>
  <Field name="Hidden checks each" hint="Gold reviews that look like ordinary work.">
    <input type="number" name="checks" min="0" bind:value={counts.checks} />
  </Field>
  <Field name="Practice reviews each" hint="Gold reviews whose answer is shown afterwards.">
    <input type="number" name="practice" min="0" bind:value={counts.practice} />
  </Field>
  <Field name="Seed" hint="Another seed draws other reviews.">
    <input type="number" name="seed" min="0" max="4294967295" bind:value={counts.seed} />
  </Field>
  <ChoiceFields bind:choice />
  <div class="cluster">
    <button class="button primary" id="assign" disabled={!isPossible || lacksSize}>
      Share out
    </button>
    <span class="quiet">{forecast}</span>
  </div>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-3) var(--space-4);
  }

  div {
    grid-column: 1 / -1;
  }
</style>
