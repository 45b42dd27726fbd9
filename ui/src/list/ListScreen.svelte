<script lang="ts">
  import type { ProjectView } from '../api/types';
  import HubBar from '../hub/HubBar.svelte';
  import { useHub } from '../hub/state.svelte';
  import EncoderOffer from '../models/EncoderOffer.svelte';
  import Key from '../parts/Key.svelte';
  import Placeholder from '../parts/Placeholder.svelte';
  import { counted, number } from '../parts/wording';
  import CommandButton from '../services/CommandButton.svelte';
  import { useActions, useStatus } from '../services/context';
  import { countOf, FILTERS, filtersToShow, isWholeWork, keyOf } from './filters';
  import PacketBar from './PacketBar.svelte';
  import ReviewRows from './ReviewRows.svelte';
  import { useList } from './state.svelte';

  const { project }: { project: ProjectView } = $props();
  const status = useStatus();
  const actions = useActions();
  const hub = useHub();
  const list = useList();
  const toDo = $derived(
    project.counts.practice > 0 ? 'Start with the practice' : 'First review to do',
  );
  let field = $state<HTMLInputElement>();

  $effect(() => (list.searching ? field?.focus() : field?.blur()));

  // One search at a time, and then the latest text.
  let hasFailed = $state(false);
  $effect(() => {
    if (list.loads > 0 || hasFailed || (!list.isStale && list.total !== null)) return;
    list.load().catch((thrown: unknown) => {
      hasFailed = true;
      status.fail(thrown);
    });
  });
</script>

{#if project.is_packet && hub.status}
  <HubBar {project} status={hub.status} />
{:else if project.is_packet}
  <PacketBar {project} />
{/if}
<EncoderOffer />
{#if project.counts.all === 0 && project.is_packet}
  <Placeholder title="Your share is empty">
    <p class="quiet">
      New reviews come {hub.status ? 'through the hub' : 'with a newer packet'} from your lead.
    </p>
  </Placeholder>
{:else if project.counts.all === 0}
  <Placeholder title="No reviews yet">
    <p class="quiet">
      Bring them in from a spreadsheet, a CSV, JSON or text file, or another tool’s export. You will
      see a preview first.
    </p>
    <CommandButton id="import" caption="Import reviews" look="primary" />
  </Placeholder>
{:else}
  <div class="tools">
    <h1 class="spoken">Reviews</h1>
    <div class="filters toggles" role="group" aria-label="Filter">
      {#each filtersToShow(project.counts, list.filter) as { filter, name } (filter)}
        <button
          aria-pressed={list.filter === filter}
          title="Key {keyOf(filter)}"
          data-filter={filter}
          onclick={() => actions.act(() => list.setFilter(filter))}
        >
          {name} <span>{number(countOf(filter, list.counts ?? project.counts))}</span>
        </button>
      {/each}
    </div>
    <label class="search">
      <input
        type="text"
        aria-label="Search the reviews"
        placeholder="Search"
        spellcheck="false"
        bind:this={field}
        bind:value={list.search.text}
        oninput={() => (hasFailed = false)}
        onfocus={() => (list.searching = true)}
        onblur={() => document.hasFocus() && (list.searching = false)}
      />
      <span class="quiet"><Key chord="/" /></span>
    </label>
  </div>

  {#if list.total === null}
    <Placeholder title="Loading…" waiting />
  {:else if list.total > 0}
    <ReviewRows total={list.total} />
  {:else if list.loaded.search}
    <Placeholder title="Nothing matches">
      <p class="quiet">
        Each word must start a word of the review. Double quotes hold a phrase together.
      </p>
      <button class="button" onclick={() => actions.act(() => list.clearSearch())}>
        Clear the search
      </button>
    </Placeholder>
  {:else}
    <Placeholder title={FILTERS.find(({ filter }) => filter === list.loaded.filter)?.empty ?? ''}>
      <CommandButton id="filter:all" caption="Show all reviews" look="raised" />
    </Placeholder>
  {/if}

  <div class="hint-bar">
    <CommandButton id="open-review" caption="Open" />
    <CommandButton id="resume" caption={isWholeWork(list.filter) ? toDo : 'First in this list'} />
    <span class="button plain">
      <Key chord="1" />–<Key chord="0" /> Filter
    </span>
    <CommandButton id="looks" caption="Worth a second look" />
    <CommandButton id="models" caption="The model" />
    <span class="spacer"></span>
    <span class="quiet" role="status" data-total={list.total} data-stale={list.isStale}>
      {counted(list.total ?? 0, 'review')}
    </span>
  </div>
{/if}

<style>
  .tools,
  .filters,
  .search {
    display: flex;
    align-items: center;
  }

  .tools {
    gap: var(--space-4);
    justify-content: space-between;
    padding: var(--space-3) var(--space-4);
    border-bottom: 1px solid var(--line);
  }

  .filters {
    flex-wrap: wrap;
    gap: 0.125rem;
  }

  .filters span {
    color: var(--ink-quiet);
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
  }

  .search {
    position: relative;
    flex: 0 1 20rem;
  }

  .search input {
    width: 100%;
    padding-right: 2rem;
  }

  .search span {
    position: absolute;
    right: var(--space-2);
    display: flex;
  }
</style>
