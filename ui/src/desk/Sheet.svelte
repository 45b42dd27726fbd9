<!-- The review, a clause to a line, with labels in the left margin and links in the right. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { confidence } from '../parts/wording';
  import { labelName, linkTypeName, type DrawnLink } from '../review/scheme';
  import { spanKey } from '../review/text';
  import { useCommands, useNavigation } from '../services/context';
  import Arcs from './Arcs.svelte';
  import ClauseRow from './ClauseRow.svelte';
  import { measure } from './painted';
  import { addsHeight, BLANK, rowsOf, targetNumbers } from './rows';
  import type { DeskState } from './state.svelte';

  const { desk }: { desk: DeskState } = $props();
  const navigation = useNavigation();
  const commands = useCommands();
  const { mode, beside, scheme, shownRound } = $derived(desk);
  const twoRounds = $derived(beside !== null);
  const rows = $derived(rowsOf(desk));
  // Separate from the rows, so that moving the focus does not rebuild them.
  const numbers = $derived(targetNumbers(desk));
  // Every reply brings new objects. The lines are rebuilt only when the cuts have changed.
  const cuts = $derived(shownRound.clauses.map(spanKey).join());
  const lines = $derived(cuts === '' ? [] : untrack(() => desk.text.lines(shownRound.clauses)));
  const lead = $derived(desk.text.slice(0, shownRound.clauses[0]?.start));

  let scroller: HTMLElement;
  let list: HTMLElement;
  let ruler: HTMLElement;
  /** The middle of each clause's first line. */
  let anchors = $state.raw<number[]>([]);

  // Measuring forces a layout, so it waits for a change of size or of cuts.
  $effect(() => {
    if (lines.length === 0) return;
    const observer = new ResizeObserver(() => {
      const offset = ruler.offsetHeight;
      anchors = Array.from(list.children, (line) => (line as HTMLElement).offsetTop + offset);
    });
    observer.observe(list);
    return () => observer.disconnect();
  });

  let height = $state(0);
  let scrolled = $state(0);

  /** It is recomputed after anything that may have pushed the current line out of view. */
  const current = $derived({
    index: mode.kind === 'link' ? mode.target : desk.focus,
    panel: navigation.panel,
    height,
  });

  $effect(() => {
    const line = list.children[current.index];
    line?.scrollIntoView({ block: 'nearest' });
    // Of a clause that is taller than the sheet, the first line matters most.
    line?.querySelector('.number')?.scrollIntoView({ block: 'nearest' });
  });

  // Takes the focus back from a button that was tabbed to, or a field that has closed.
  const place = $derived({ mode, focus: desk.focus });
  $effect(() => {
    if (place.mode.kind !== 'write' && !commands.palette) scroller.focus({ preventScroll: true });
  });

  // A frame's callback runs just before it is painted, so a later key saw what is measured there.
  const picture = $derived({ desk, rows, anchors, current, scrolled });
  $effect(() => {
    const { desk } = picture;
    // The palette covers the sheet. Its commands act on what was there when it opened.
    if (commands.palette) return;
    const frame = requestAnimationFrame(() => (desk.onScreen = measure(desk, scroller)));
    return () => cancelAnimationFrame(frame);
  });

  // A key can change every suggestion, so the margins are drawn only near what is in view.
  // They never set a line's height, and the text is always all there.
  const [SPARE, LEAST_HEIGHT] = [10, 32];
  const firstInView = $derived(
    Math.max(
      0,
      anchors.findIndex((anchor) => anchor >= scrolled),
    ),
  );
  const top = $derived(firstInView - SPARE);
  const bottom = $derived(firstInView + height / LEAST_HEIGHT + SPARE);
  // A signal for each line, so that a key gives no work to the lines that stay far off.
  const drawn = $state<boolean[]>([]);
  $effect.pre(() => {
    const wanted = rows.map(
      (row, index) => (index > top && index < bottom) || index === desk.focus || addsHeight(row),
    );
    untrack(() => Object.assign(drawn, wanted));
  });
  const linksInView = $derived(
    rows
      .flatMap((row) => row.link ?? [])
      .filter(
        ({ source, target }) => Math.max(source, target) > top && Math.min(source, target) < bottom,
      ),
  );

  const linkContents = $derived(JSON.stringify(linksInView));
  const links = $derived(JSON.parse(linkContents) as DrawnLink[]);

  const announcement = $derived.by(() => {
    const { index } = current;
    const [row, span] = [rows[index], shownRound.clauses[index]];
    if (!row || !span) return '';
    if (mode.kind === 'split') return `Split before ${mode.words[mode.cut]?.text ?? ''}`;
    const name = (id: string) => labelName(scheme, id);
    const { label, suggestion, sureness, runnerUp, lastLabel, link } = row;
    return [
      mode.kind === 'link' && linkTypeName(scheme, mode.type),
      `Clause ${index + 1}: ${desk.text.slice(span.start, span.end)}`,
      label && name(label),
      suggestion &&
        `Suggested: ${name(suggestion.value)}, ${confidence(suggestion.confidence)}, ${sureness}`,
      runnerUp && `Or: ${name(runnerUp.value)}`,
      lastLabel && `Before: ${name(lastLabel)}`,
      link?.state === 'proposed' && 'Proposed link',
      link && `${linkTypeName(scheme, link.type)}, clause ${link.target + 1}`,
      ...row.problems,
    ]
      .filter(Boolean)
      .join('. ');
  });
</script>

<section
  class="scroller"
  tabindex="-1"
  aria-label="The review"
  bind:this={scroller}
  bind:clientHeight={height}
  onscroll={() => (scrolled = scroller.scrollTop)}
>
  <div class={['sheet', { 'two-rounds': beside }]}>
    {#if beside}
      <div class="headings" aria-hidden="true">
        <span class="last-label">Round {beside.number}</span>
        <span class="label">Round {shownRound.number}</span>
        <span class="last-link">Round {beside.number}</span>
        <span class="link">Round {shownRound.number}</span>
      </div>
    {/if}
    {#if lead}<div class="lead"><p class="gap prose" dir="auto" data-text>{lead}</p></div>{/if}
    <div class="ruler" bind:this={ruler}></div>
    <ol bind:this={list}>
      {#each lines as { start, text, gap }, index (start)}
        {const near = $derived(drawn[index] ?? false)}
        {const latest = $derived(near ? rows[index] : BLANK)}
        {const contents = $derived(JSON.stringify(latest))}
        <!-- A row is drawn again only when it differs, and so are the arcs. -->
        {const row = $derived(contents && untrack(() => latest))}
        {#if row}<ClauseRow
            {desk}
            {index}
            {row}
            {near}
            {twoRounds}
            {text}
            {gap}
            targetNumber={near ? numbers.get(index) : undefined}
          />{/if}
      {/each}
    </ol>
    <Arcs {links} {anchors} {scheme} focus={desk.focus} />
  </div>
</section>
<p class="spoken" aria-live="polite">{announcement}</p>

<style>
  .scroller {
    flex: 1;
    padding: 0 var(--space-2);
    overflow: hidden auto;
    outline: 0;
    container-type: inline-size;
    /* Keeps the next clauses in view. */
    scroll-padding: 4rem 0 7rem;
  }

  .sheet {
    --row-padding: 0.3125rem;
    --last-label: 0px;
    --label: 14.25rem;
    --last-link: 0px;
    --link: 8.5rem;
    --arcs: 7.5rem;
    --columns: [last-label] var(--last-label) [label] var(--label) [number] 2.125rem [text]
      minmax(0, 1fr) [last-link] var(--last-link) [link] var(--link) [arcs] var(--arcs);

    position: relative;
    max-width: calc(
      var(--last-label) + var(--label) + 2.125rem + var(--measure) + var(--last-link) +
        var(--link) + var(--arcs)
    );
    margin: var(--space-1) auto var(--space-5);
  }

  .two-rounds {
    --last-label: 8.25rem;
    --last-link: 5.5rem;
    --arcs: 6rem;
  }

  @container (width < 64rem) {
    .sheet {
      --arcs: 5rem;
      --label: 12.25rem;
    }

    .two-rounds {
      --last-label: 6rem;
    }
  }

  @container (width < 48rem) {
    .sheet {
      --arcs: 3rem;
      --label: 9rem;
      --link: 6.5rem;
    }

    .two-rounds {
      --last-label: 4rem;
      --last-link: 3.5rem;
    }
  }

  /* As tall as the way from a clause's top to the middle of its first line. */
  .ruler {
    position: absolute;
    height: calc(var(--row-padding) + var(--prose-line) / 2);
  }

  .headings,
  .lead {
    display: grid;
    grid-template-columns: var(--columns);
  }

  .headings {
    margin-bottom: var(--space-1);
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  .last-label {
    grid-column: last-label;
    padding-left: var(--space-3);
  }

  .label {
    grid-column: label;
    padding-left: var(--space-3);
  }

  .last-link {
    grid-column: last-link;
  }

  .link {
    grid-column: link;
    padding-left: var(--space-1);
  }

  .gap {
    grid-column: text;
    color: var(--ink-quiet);
  }
</style>
