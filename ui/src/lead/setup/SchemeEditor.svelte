<script lang="ts">
  import type { Breakage, Scheme } from '../../api/types';
  import { useHub } from '../../hub/state.svelte';
  import AddName from '../../parts/AddName.svelte';
  import Key from '../../parts/Key.svelte';
  import { counted } from '../../parts/wording';
  import { useBackend, useStatus } from '../../services/context';
  import type { LeadState } from '../state/lead.svelte';
  import Broken from './Broken.svelte';
  import { addLabel, addLinkType, problemOf, siblingsOf, type Entry } from './editing';
  import EntryForm from './EntryForm.svelte';
  import SaveBar from './SaveBar.svelte';

  type Kind = 'labels' | 'link_types';

  const { lead }: { lead: LeadState } = $props();
  const backend = useBackend();
  const status = useStatus();
  const hub = useHub();
  const draft = $derived(lead.scheme);
  const scheme = $derived(draft.value);

  let chosen = $state<{ kind: Kind; id: string }>({ kind: 'labels', id: '' });
  const entry = $derived(
    scheme[chosen.kind].find(({ id }) => id === chosen.id) ?? scheme.labels[0],
  );
  const isNew = (entry: Entry) => !siblingsOf(draft.saved, entry).some(({ id }) => id === entry.id);

  let checked = $state.raw<{ json: string; breakage: Breakage } | null>(null);
  /** It is hidden after any further edit. */
  const breakage = $derived(checked?.json === JSON.stringify(scheme) ? checked.breakage : null);

  function edited(): Scheme {
    const edited = $state.snapshot(scheme);
    for (const label of edited.labels) {
      label.examples = label.examples.map((text) => text.trim()).filter(Boolean);
    }
    return edited;
  }

  async function check(): Promise<void> {
    const json = JSON.stringify(scheme);
    const breakage = await backend.call('check_scheme', { scheme: edited() });
    if (json !== JSON.stringify(scheme)) return check();
    if (breakage.rounds + breakage.gold > 0) checked = { json, breakage };
    else await save(false);
  }

  async function save(returning: boolean) {
    const command = returning ? 'set_scheme_and_return' : 'set_scheme';
    const rounds = await lead.save(command, { scheme: edited() });
    checked = null;
    draft.reset();
    const asked = rounds ? `, and asked for ${counted(rounds, 'new round')}` : '';
    status.show(`Saved the scheme${asked}. Annotators get it ${hub.delivery}.`);
  }
</script>

{#snippet list(kind: Kind, title: string, hint: string, add: typeof addLabel)}
  <h2>{title}</h2>
  <ul>
    {#each scheme[kind] as listed (listed.id)}
      <li>
        <button
          class={{ quiet: listed.retired }}
          aria-current={listed === entry}
          data-entry={listed.id}
          onclick={() => (chosen = { kind, id: listed.id })}
        >
          {#if 'color' in listed}<i style:background={listed.color}></i>{/if}
          <bdi class="clipped">{listed.name || listed.id}</bdi>
          <span class="spacer"></span>
          {#if listed.retired}
            <small>{listed.merged_into ? 'merged' : 'retired'}</small>
          {:else if 'key' in listed && listed.key}
            <Key chord={listed.key} />
          {/if}
        </button>
      </li>
    {/each}
  </ul>
  <AddName
    id="new-{kind}"
    {hint}
    add={(name: string) => (chosen = { kind, id: add(scheme, name) })}
  />
{/snippet}

<div class="panes">
  <div class="entries stack">
    {@render list('labels', 'Labels', 'New label', addLabel)}
    {@render list('link_types', 'Link types', 'New link type', addLinkType)}
  </div>
  <div class="form">
    {#if entry}{#key entry}<EntryForm {scheme} {entry} isNew={isNew(entry)} />{/key}{/if}
  </div>
</div>
{#if breakage}
  <Broken
    {breakage}
    save={(returning: boolean) => lead.submit(() => save(returning))}
    back={() => (checked = null)}
  />
{:else}
  <SaveBar
    {draft}
    about="Renaming, retiring or merging never loses an annotation, and each can be taken back."
    caption="Save the scheme"
    problem={problemOf(scheme)}
    save={() => lead.submit(check)}
  />
{/if}

<style>
  .panes {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / 16rem minmax(0, 1fr);
    min-height: 0;
  }

  .entries {
    padding: 0 var(--space-3) var(--space-3);
    overflow-y: auto;
    border-right: 1px solid var(--line);
  }

  .form {
    padding: var(--space-4) var(--space-5);
    overflow-y: auto;
  }

  h2 {
    margin: var(--space-3) var(--space-2) 0;
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  button {
    display: flex;
    gap: var(--space-2);
    align-items: center;
    width: 100%;
    height: 1.875rem;
    padding: 0 var(--space-2);
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--chrome);
  }

  button[aria-current='true'] {
    background: var(--accent-wash);
  }

  i {
    flex: none;
    width: 0.625rem;
    height: 0.625rem;
    border-radius: 2px;
  }
</style>
