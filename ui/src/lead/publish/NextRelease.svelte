<!-- What a release would hold now, and what the lead should see before making it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { ReleaseSettings } from '../../api/types';
  import Section from '../../parts/Section.svelte';
  import { number, sentence } from '../../parts/wording';
  import { useBackend, useStatus } from '../../services/context';
  import UnsavedSetUp from '../packets/UnsavedSetUp.svelte';
  import { useLead, useLeadRead } from '../state/lead.svelte';
  import Contacts from './Contacts.svelte';
  import SettingsFields from './SettingsFields.svelte';
  import { describeSides, total } from './sides';

  const { usual, inspect }: { usual: ReleaseSettings; inspect: (review: string) => void } =
    $props();
  const backend = useBackend();
  const status = useStatus();
  const lead = useLead();

  let settings = $state(untrack(() => structuredClone(usual)));
  let keep = $state<string[]>([]);
  let name = $state('');
  const plan = $derived($state.snapshot({ settings, keep }));
  const preview = useLeadRead(async () => {
    const asked = plan;
    return { asked, ...(await backend.call('preview_release', { plan: asked })) };
  });
  const isCurrent = $derived(preview.failure === null && preview.value?.asked === plan);

  const obstacle = $derived.by(() => {
    const { title, authors, licence } = lead.card.value;
    const needed = { 'a title': title, 'an author': authors.join(''), 'a licence': licence };
    const missing = Object.entries(needed).flatMap(([what, text]) => (text.trim() ? [] : what));
    if (missing.length > 0)
      return `The card needs ${new Intl.ListFormat('en-GB').format(missing)}.`;
    return preview.value && total(preview.value.sides) === 0 ? 'There is nothing to release.' : '';
  });

  async function release() {
    const version = name.trim();
    await lead.saveCard();
    await lead.save('release', { name: version, plan });
    status.show(`Released ${version}.`);
  }
</script>

<Section
  title="2. The next release"
  about="A release freezes the finished work under a name, for good. It exports to the same bytes ever after, and its reviews keep their sides of the split."
>
  <div class="stack" aria-live="polite" aria-busy={!isCurrent} data-next-release>
    {#if preview.failure !== null}
      <p class="callout danger" role="alert">{sentence(preview.failure)}</p>
    {:else if preview.value}
      {const { sides, with_gold, changes, unfinished, contacts, messages, notes } = $derived(
        preview.value,
      )}
      <p><b>{describeSides(sides)}.</b> {number(with_gold)} with gold. {changes}</p>
      {#if unfinished.length > 0}
        <ul class="callout small" aria-label="Unfinished">
          {#each unfinished as line (line)}<li>{line}</li>{/each}
        </ul>
      {/if}
      <Contacts {contacts} {inspect} bind:keep />
      {#each [...messages, ...notes] as message, index (index)}<p class="quiet small">
          {message}
        </p>{/each}
    {:else}
      <p class="quiet">Counting the finished work…</p>
    {/if}
  </div>
  <UnsavedSetUp {lead} what="A release" />
  <SettingsFields bind:settings />
  <div class="cluster">
    <input
      type="text"
      name="version"
      dir="auto"
      maxlength="40"
      aria-label="Version"
      placeholder="A version, such as 1.0"
      bind:value={name}
    />
    <button
      class="button primary"
      id="release"
      disabled={name.trim() === '' || obstacle !== '' || !isCurrent}
      onclick={() => lead.submit(release)}
    >
      {preview.value?.unfinished.length ? 'Release as it is' : 'Release'}
    </button>
    <span class="quiet small" data-obstacle>{obstacle}</span>
  </div>
</Section>

<style>
  [aria-busy='true'] {
    transition: opacity 0.2s 0.3s;
    opacity: 0.55;
  }

  ul {
    padding-inline-start: var(--space-5);
    list-style: disc;
  }
</style>
