<!-- Which part of the corpus is exported, and how it is split. -->
<script lang="ts">
  import type { ProjectView, Splits, Whose } from '../api/types';
  import { useSession } from '../start/session.svelte';
  import { USUAL_SPLITS, type ExportState } from './export.svelte';

  const { form, project }: { form: ExportState; project: ProjectView } = $props();
  const { lead } = useSession();
  const { selection } = $derived(form);
  const { splits } = $derived(selection);

  void lead?.team.load();
  const stages = $derived(lead?.team.value?.stages.map(({ stage }) => stage.name) ?? []);

  const whoses = $derived<[Whose, string][]>([
    [{ whose: 'everyone' }, 'Everything, all rounds'],
    [{ whose: 'gold' }, 'Gold'],
    ...project.people.map((name): [Whose, string] => [
      { whose: 'annotator', name },
      `${name}’s last finished rounds`,
    ]),
  ]);

  function split(change: Partial<Splits>) {
    form.select({ splits: { ...(splits ?? USUAL_SPLITS), ...change } });
  }

  /** As it is typed: a click on “Export” leaves the focus here, so no change event would come. */
  function onNumber(set: (value: number | null) => void) {
    return ({ currentTarget: field }: { currentTarget: HTMLInputElement }) => {
      if (field.reportValidity()) set(field.value === '' ? null : field.valueAsNumber);
    };
  }
</script>

{#snippet tick(name: string, checked: boolean, set: (checked: boolean) => void)}
  <label class="cluster">
    <input type="checkbox" {checked} onchange={(event) => set(event.currentTarget.checked)} />
    {name}
  </label>
{/snippet}

<section class="stack">
  <h2>What to export</h2>
  {#if lead}
    <label class="field">
      Annotations
      <select
        name="whose"
        onchange={(event) => form.select({ whose: whoses[event.currentTarget.selectedIndex]?.[0] })}
      >
        {#each whoses as [whose, name], index (index)}
          <option selected={JSON.stringify(whose) === JSON.stringify(selection.whose)}>
            {name}
          </option>
        {/each}
      </select>
    </label>
  {/if}
  {#if stages.length > 0}
    <label class="field">
      Stage
      <select name="stage" bind:value={() => selection.stage, (stage) => form.select({ stage })}>
        <option value={null}>Any</option>
        {#each stages as stage (stage)}<option value={stage}>{stage}</option>{/each}
      </select>
    </label>
  {/if}
  <label class="field">
    Status
    <select name="status" bind:value={() => selection.status, (status) => form.select({ status })}>
      <option value={null}>Any</option>
      <option value="finished">Finished</option>
      <option value="draft">Draft</option>
      <option value="skipped">Skipped</option>
    </select>
  </label>
  {#if lead}
    <label class="field" title="The share of pairs of labels that agree, within a review">
      Least agreement, %
      <input
        type="number"
        name="agreement"
        min="0"
        max="100"
        placeholder="Any"
        value={selection.min_agreement === null ? null : Math.round(selection.min_agreement * 100)}
        oninput={onNumber((least) =>
          form.select({ min_agreement: least === null ? null : least / 100 }),
        )}
      />
    </label>
    {@render tick('Include excluded work', selection.include_excluded, (include_excluded) =>
      form.select({ include_excluded }),
    )}
  {/if}
  {@render tick('Replace names with pseudonyms', selection.pseudonyms, (pseudonyms) =>
    form.select({ pseudonyms }),
  )}
  {@render tick('Write a dataset card', !selection.no_card, (card) =>
    form.select({ no_card: !card }),
  )}
  {@render tick('Split into train, dev and test', splits !== null, (on) =>
    form.select({ splits: on ? USUAL_SPLITS : null }),
  )}
  {#if splits}
    <div class="field" role="group" aria-label="Shares">
      Train, dev, test
      <div class="shares">
        {#each ['Train', 'Dev', 'Test'] as name, index (name)}
          <input
            type="number"
            min="0"
            step="any"
            aria-label={name}
            placeholder="0"
            defaultValue={splits.shares[index]}
            oninput={onNumber((share) =>
              split({ shares: splits.shares.with(index, share ?? 0) as Splits['shares'] }),
            )}
          />
        {/each}
      </div>
    </div>
    <label class="field" title="Reviews that share this field’s value stay in one split">
      Keep together by
      <input
        type="text"
        name="by"
        placeholder="A field, such as hotel"
        value={splits.by}
        oninput={(event) => split({ by: event.currentTarget.value.trim() || null })}
      />
    </label>
    <label class="field">
      Seed
      <input
        type="number"
        name="seed"
        min="0"
        max={2 ** 32 - 1}
        placeholder="0"
        value={splits.seed || null}
        oninput={onNumber((seed) => split({ seed: seed ?? 0 }))}
      />
    </label>
  {/if}
</section>

<style>
  label,
  .field {
    font-size: var(--text-s);
  }

  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 12rem;
    align-items: center;
  }

  .shares {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: var(--space-1);
  }

  .shares input {
    padding-right: 0;
  }
</style>
