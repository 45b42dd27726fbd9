<!-- DPGNN's attention from each word of a link's source to the words of its target. -->
<script lang="ts">
  import type { Alignment } from '../api/types';

  const { alignment }: { alignment: Alignment } = $props();
  const { source_words, target_words, weights } = $derived(alignment);
  const most = $derived(Math.max(0, ...weights.map((row) => Math.max(0, ...row))) || 1);

  // Hundreds of cells are no use read aloud, so a screen reader gets the strongest matches.
  const strongest = $derived(
    weights
      .flatMap((cells, row) => cells.map((weight, column) => ({ weight, row, column })))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, 3)
      .map(({ row, column }) => `“${source_words[row]}” with “${target_words[column]}”`)
      .join(', '),
  );
</script>

<div
  class="map"
  role="img"
  aria-label="The strongest matches: {strongest}"
  data-alignment
  style:--count={target_words.length}
>
  <span></span>
  {#each target_words as word, column (column)}<bdi class="target clipped">{word}</bdi>{/each}
  {#each source_words as word, row (row)}
    <bdi class="source clipped">{word}</bdi>
    {#each weights[row] as weight, column (column)}
      <span
        class="cell"
        title="{word} → {target_words[column]}: {Math.round(weight * 100)}%"
        style:--heat={weight / most}
      ></span>
    {/each}
  {/each}
</div>
<p class="quiet tiny">
  A row for each of its main words. The stronger the colour, the more attention the link model gave
  that pair.
</p>

<style>
  .map {
    display: grid;
    grid-template-columns: fit-content(5.5rem) repeat(var(--count), minmax(0, 1.25rem));
    gap: 1px;
    font-size: 0.6875rem;
    line-height: 0.9375rem;
  }

  .target {
    align-self: end;
    justify-self: center;
    max-width: 100%;
    max-height: 4.5rem;
    padding-top: var(--space-1);
    rotate: 180deg;
    line-height: 1.15;
    writing-mode: vertical-rl;
  }

  .source {
    padding-right: var(--space-1);
    text-align: right;
  }

  .cell {
    background: color-mix(in srgb, var(--accent) calc(var(--heat) * 100%), var(--raised));
  }
</style>
