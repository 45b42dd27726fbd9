<script lang="ts">
  import StatusMark from '../parts/StatusMark.svelte';
  import { Viewport } from '../parts/viewport.svelte';
  import { number } from '../parts/wording';
  import { useActions, useCommands, useNavigation, useStatus } from '../services/context';
  import { useList } from './state.svelte';

  const { total }: { total: number } = $props();
  const status = useStatus();
  const navigation = useNavigation();
  const actions = useActions();
  const commands = useCommands();
  const list = useList();
  const ROW = 40;
  const viewport = new Viewport(ROW);

  let scroller: HTMLElement;
  const first = $derived(viewport.first);
  const end = $derived(Math.min(total, viewport.end));
  const indexes = $derived(Array.from({ length: Math.max(0, end - first) }, (_, n) => first + n));

  $effect(() => {
    list.need(first, end - 1).catch((thrown: unknown) => status.fail(thrown));
  });

  $effect(() => {
    viewport.reveal(scroller, list.selected);
    if (commands.field === null) scroller.focus({ preventScroll: true });
  });

  function open(index: number) {
    actions.act((snapshot) => {
      if (navigation.screen.name !== 'list') return;
      list.select(index);
      return commands.find('open-review')?.run(snapshot);
    });
  }
</script>

<div
  class="listing"
  role="listbox"
  tabindex="0"
  aria-label="Reviews"
  aria-activedescendant="review-{list.selected}"
  bind:this={scroller}
  bind:clientHeight={viewport.height}
  onscroll={() => (viewport.top = scroller.scrollTop)}
>
  <div style:height="{total * ROW}px" style:padding-top="{first * ROW}px">
    {#each indexes as index (index)}
      {const row = $derived(list.row(index))}
      <button
        id="review-{index}"
        role="option"
        tabindex="-1"
        aria-selected={index === list.selected}
        aria-posinset={index + 1}
        aria-setsize={total}
        style:height="{ROW}px"
        onclick={() => open(index)}
      >
        {#if row}
          <span class="count">{number(row.number)}</span>
          <StatusMark status={row.status} />
          <!-- prettier-ignore -->
          <span class="excerpt clipped" dir="auto">{#each row.excerpt as { text, matched }, piece (piece)}{#if matched}<mark>{text}</mark>{:else}{text}{/if}{/each}</span>
          <span class="marks">
            {#if row.practice}<span class="asked">Practice</span>{/if}
            {#if row.returned}<span class="asked">↩ Returned</span>{/if}
            {#if row.flagged}<span>⚑ Flagged</span>{/if}
            {#if row.breached}<span>⚠ Problem</span>{/if}
            {#if row.round > 1}<span class="quiet">Round {row.round}</span>{/if}
          </span>
          <span class="count" title="Clauses labelled">{row.labelled} / {row.clauses}</span>
        {:else}
          <span class="blank" aria-label="Loading"></span>
        {/if}
      </button>
    {/each}
  </div>
</div>

<style>
  button {
    display: grid;
    grid-template-columns: 3rem 5rem minmax(0, 1fr) auto 3.5rem;
    gap: var(--space-4);
    align-items: center;
    width: 100%;
    padding: 0 var(--space-5) 0 var(--space-2);
    border-bottom: 1px solid var(--line);
    font-size: var(--text-s);
  }

  .count {
    color: var(--ink-quiet);
    font-variant-numeric: tabular-nums;
    text-align: end;
    white-space: nowrap;
  }

  .excerpt {
    font: 1rem / 1.5 var(--font-prose);
  }

  mark {
    background: var(--warning-wash);
    color: inherit;
    font-weight: 600;
  }

  .marks {
    display: flex;
    gap: var(--space-3);
    color: var(--warning);
  }

  .asked {
    color: var(--accent);
  }

  .blank {
    grid-column: 3;
    height: var(--space-3);
    border-radius: var(--radius);
    background: var(--chrome);
  }
</style>
