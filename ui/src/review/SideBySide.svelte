<!-- Several people's labels and links on one review's clauses. -->
<script lang="ts" module>
  import type { Link, Note } from '../api/types';

  export interface Column {
    title: string;
    detail?: string;
    isGold?: boolean;
    /** Not finished, superseded or excluded: it is shown, and compared with nothing. */
    isAside?: boolean;
    labels: (string | null)[];
    links: Link[];
    notes: Note[];
  }
</script>

<script lang="ts">
  import type { Scheme, Span } from '../api/types';
  import LabelChip from './LabelChip.svelte';
  import LinkChip from './LinkChip.svelte';
  import { ReviewText } from './text';

  interface Props {
    scheme: Scheme;
    text: string;
    clauses: Span[];
    columns: Column[];
    focus?: number;
    /** Offers to correct gold, clause by clause. */
    correct?: (clause: number) => void;
  }

  const { scheme, text, clauses, columns, focus, correct }: Props = $props();
  const lines = $derived(new ReviewText(text).lines(clauses));
  const compared = $derived(columns.filter(({ isAside }) => !isAside));
  const gold = $derived(compared.find(({ isGold }) => isGold));

  const linkOf = ({ links }: Column, clause: number) =>
    links.find(({ source }) => source === clause);

  function answerOf(column: Column, clause: number): string {
    const link = linkOf(column, clause);
    return JSON.stringify([column.labels[clause], link?.target, link?.type]);
  }
</script>

<table>
  <thead>
    <tr>
      <th scope="col" class="clause"><span class="spoken">Clause</span></th>
      {#each columns as { title, detail, isAside }, index (index)}
        <th scope="col" class={{ quiet: isAside }}>
          <bdi>{title}</bdi>
          <small class="quiet">{detail}</small>
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each lines as line, clause (line.start)}
      {const disputed = $derived(
        new Set(compared.map((column) => answerOf(column, clause))).size > 1,
      )}
      <tr
        aria-current={clause === focus}
        {@attach clause === focus &&
          ((row: HTMLElement) => row.scrollIntoView({ block: 'center' }))}
      >
        <th scope="row" class="clause">
          <div>
            <small class="quiet">{clause + 1}</small>
            <p dir="auto">{line.text} <span class="quiet">{line.gap}</span></p>
            {#if disputed}<b title="The answers differ" aria-label="The answers differ">≠</b>{/if}
          </div>
        </th>
        {#each columns as column, index (index)}
          {const label = $derived(column.labels[clause])}
          {const link = $derived(linkOf(column, clause))}
          {const note = $derived(column.notes.find((note) => note.clause === clause))}
          {const differs = $derived(gold && answerOf(column, clause) !== answerOf(gold, clause))}
          <td class={{ aside: column.isAside, differs: differs && !column.isAside }}>
            <div class="answer">
              {#if label}<LabelChip {scheme} id={label} />{:else}<span class="quiet">–</span>{/if}
              {#if link}<LinkChip {scheme} link={{ ...link, state: 'saved' }} />{/if}
              {#if correct && column === gold}
                <button
                  class="correct"
                  aria-label="Correct gold for clause {clause + 1}"
                  data-correct={clause}
                  onclick={() => correct(clause)}
                >
                  Correct
                </button>
              {/if}
            </div>
            {#if note}<p class="note quiet" dir="auto">
                {note.flagged ? '⚑' : ''}
                {note.text}
              </p>{/if}
          </td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    margin: 0 auto;
    border-spacing: 0;
    font-size: var(--text-s);
  }

  th,
  td {
    width: 13rem;
    min-width: 8rem;
    padding: 0.3125rem var(--space-2);
    border-bottom: 1px solid var(--line);
    font-weight: inherit;
    text-align: start;
    vertical-align: top;
  }

  th {
    position: sticky;
    background: var(--page);
  }

  thead th {
    top: 0;
    z-index: 2;
    font-weight: 600;
  }

  small {
    font-weight: 400;
  }

  .clause {
    left: 0;
    z-index: 1;
    width: var(--measure);
    min-width: 22rem;
  }

  thead .clause {
    z-index: 3;
  }

  .clause div {
    display: grid;
    grid-template-columns: 1.25rem 1fr 0.75rem;
    gap: var(--space-2);
    align-items: baseline;
  }

  .clause small {
    text-align: end;
  }

  .clause p {
    font: 1rem / 1.5rem var(--font-prose);
    overflow-wrap: anywhere;
  }

  b {
    color: var(--warning);
    font-size: 1rem;
  }

  [aria-current='true'] > * {
    background: var(--accent-wash);
  }

  [aria-current='true'] > th {
    box-shadow: inset 4px 0 var(--accent);
  }

  .answer {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    min-height: 1.5rem;
  }

  .correct {
    margin-inline-start: auto;
    padding: 0 var(--space-1);
    border-radius: var(--radius);
    background: var(--raised);
    opacity: 0;
    color: var(--accent);
    font-size: var(--text-xs);
  }

  tr:hover .correct,
  [aria-current='true'] .correct,
  .correct:focus {
    opacity: 1;
  }

  td.differs {
    background: var(--warning-wash);
  }

  .aside .answer {
    opacity: 0.6;
  }

  .note {
    overflow-wrap: anywhere;
  }
</style>
