<!-- A clause's line of text, with the words that are left out around it and the marks of its cuts. -->
<script lang="ts">
  import type { Line } from '../review/text';
  import { useActions } from '../services/context';
  import { commitCut, pointEdge, type Cutting } from './cutting';
  import type { DeskState } from './state.svelte';

  interface Props {
    desk: DeskState;
    line: Line;
    doubtful: number[];
    /** Where the key for a split at the mark would cut. */
    marked: number | undefined;
    /** Null unless a cut is being moved over this line's words. */
    cutting: Cutting | null;
  }

  const { desk, line, doubtful, marked, cutting }: Props = $props();
  const actions = useActions();
  const words = $derived(cutting?.words);

  const pieces = $derived.by(() => {
    const cuts = words?.map(({ start }) => start) ?? [...doubtful, marked ?? line.start];
    const inside = cuts.filter((at) => line.from < at && at < line.to);
    const edges = [...new Set([line.from, line.start, line.end, line.to, ...inside])];
    edges.sort((a, b) => a - b);
    return edges.slice(0, -1).map((start, at) => ({
      start,
      text: desk.text.slice(start, edges[at + 1]),
      word: words?.findIndex((word) => word.start === start) ?? -1,
    }));
  });

  function classesOf({ start, word }: (typeof pieces)[number]) {
    if (!cutting || word < 0) {
      const out = start < line.start || start >= line.end;
      return { out, doubtful: !cutting && doubtful.includes(start), marked: start === marked };
    }
    const { tool, edge } = cutting;
    const isKept = cutting.start <= word && word <= cutting.end;
    return {
      word: true,
      kept: isKept,
      out: tool === 'trim' && !isKept,
      before:
        edge === 'start' ? word === cutting.start : tool !== 'trim' && word === cutting.end + 1,
      after: tool === 'trim' && edge === 'end' && word === cutting.end,
    };
  }

  function drag({ buttons }: PointerEvent, word: number) {
    if (word >= 0 && buttons === 1) actions.act(() => pointEdge(desk, word));
  }

  /** A trim has two edges to set, so it waits to be confirmed. */
  function drop(word: number) {
    if (word < 0) return;
    actions.act((snapshot) => {
      pointEdge(desk, word);
      return desk.mode.kind === 'cut' && desk.mode.tool !== 'trim' && commitCut(desk, snapshot);
    });
  }
</script>

{#each pieces as piece (piece.start)}
  <!-- svelte-ignore a11y_no_static_element_interactions (the arrows do the same) -->
  <span
    class={classesOf(piece)}
    onpointerenter={(event) => drag(event, piece.word)}
    onpointerup={() => drop(piece.word)}
  >
    {piece.text}
  </span>
{/each}

<style>
  .out {
    color: var(--ink-quiet);
    font-style: italic;
  }

  .word {
    cursor: col-resize;
    -webkit-user-select: none;
    user-select: none;
  }

  .word.out {
    font-style: normal;
    text-decoration: line-through;
  }

  .kept {
    background: var(--raised);
    color: var(--accent);
  }

  .word:hover {
    box-shadow: -2px 0 var(--line-strong);
  }

  .word.before {
    box-shadow: -3px 0 var(--attack);
  }

  .word.after {
    box-shadow: 3px 0 var(--attack);
  }

  /* A mark takes no room, so that the lines wrap the same with it and without. */
  .marked::before,
  .doubtful::before {
    margin: 0 1px 0 -3px;
    border-left: 2px dotted var(--line-strong);
    content: '';
  }

  .doubtful::before {
    border-left: 2px solid var(--doubt);
  }
</style>
