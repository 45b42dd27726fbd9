<script lang="ts">
  import type { InputSnapshot } from '../keys/command';
  import Key from '../parts/Key.svelte';
  import { confidence } from '../parts/wording';
  import LabelChip from '../review/LabelChip.svelte';
  import LinkChip from '../review/LinkChip.svelte';
  import { labelOf, linkTypeName } from '../review/scheme';
  import { spanKey } from '../review/text';
  import { useActions, useCommands } from '../services/context';
  import { clickClause, clickLabel, clickLink, clickRunnerUp } from './clicks';
  import Cutter from './Cutter.svelte';
  import LeadAnswer from './LeadAnswer.svelte';
  import { isAllowedTarget } from './linking';
  import LookReason from './LookReason.svelte';
  import { pointAt } from './painted';
  import type { Row } from './rows';
  import type { DeskState } from './state.svelte';
  import SuggestedLabel from './SuggestedLabel.svelte';

  interface Props {
    desk: DeskState;
    index: number;
    row: Row;
    /** Whether it is near enough to the screen for its margins to be drawn. */
    near: boolean;
    twoRounds: boolean;
    text: string;
    /** Whatever lies between this clause and the next. */
    gap: string;
    /** The number by which the focused clause can be linked to this one. */
    targetNumber?: number;
  }

  const { desk, index, row, near, twoRounds, text, gap, targetNumber }: Props = $props();
  const actions = useActions();
  const commands = useCommands();
  const { mode, scheme } = $derived(desk);
  const current = $derived(near && desk.focus === index);
  const aimed = $derived(mode.kind === 'link' && mode.target === index);
  const barred = $derived(
    mode.kind === 'link' && !current && !aimed && !isAllowedTarget(desk, index),
  );
  const likely = $derived(
    mode.kind === 'link'
      ? mode.shortlist.find(({ target }) => target && spanKey(target) === spanKey(desk.span(index)))
      : undefined,
  );
  const DISPUTED = 'The suggestion differs from the last round';
  const gapIsInline = $derived(/^[^\S\n]*$/.test(gap));

  function on(click: (desk: DeskState, index: number, snapshot: InputSnapshot) => unknown) {
    return (event: MouseEvent) => {
      event.stopPropagation();
      const [clicked, at] = [desk, index];
      pointAt(desk, index);
      actions.act((snapshot) => clicked.reviews.desk === clicked && click(clicked, at, snapshot));
    };
  }

  function linkHere(event: MouseEvent) {
    event.stopPropagation();
    pointAt(desk, index);
    commands.run(`${event.shiftKey ? 'link-other-to' : 'link-to'}:${targetNumber ?? 0}`);
  }
</script>

<li aria-current={current} data-label={row.label}>
  <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (the arrows do the same) -->
  <div
    class={['row', { current, aimed, barred, aiming: mode.kind === 'link' }]}
    onclick={on(clickClause)}
  >
    {#if near && twoRounds}
      <span class={['last-label', 'margin', { changed: row.labelChanged }]}>
        <span class="clipped">{labelOf(scheme, row.lastLabel)?.name ?? row.lastLabel ?? '–'}</span>
        {#if row.labelChanged}
          <b role="img" title="Changed" aria-label="changed to">→</b>
        {:else if row.disputed}
          <b class="disputed" role="img" title={DISPUTED} aria-label={DISPUTED}>≠</b>
        {/if}
      </span>
    {/if}
    {#if near}
      <span class="label margin">
        {#if row.label !== null}
          <LabelChip {scheme} id={row.label} pending={row.labelPending} />
        {:else if row.suggestion}
          <SuggestedLabel
            {scheme}
            suggestion={row.suggestion}
            sureness={row.sureness}
            runnerUp={row.runnerUp}
            take={on(clickLabel)}
            takeRunnerUp={on(clickRunnerUp)}
          />
        {/if}
        {#if targetNumber !== undefined}
          <button
            class="target"
            tabindex="-1"
            title="Link to this clause. With Shift, as the other type"
            data-target={targetNumber}
            onclick={linkHere}
          >
            <Key chord="alt+{targetNumber % 10}" />
          </button>
        {/if}
      </span>
    {/if}
    <span class="number margin">{index + 1}</span>

    <div class="text">
      <!-- prettier-ignore -->
      <p class="prose" dir="auto" data-text>{#if current && mode.kind === 'split'}<Cutter {desk} words={mode.words} cut={mode.cut} />{:else}{text}{/if}{gapIsInline ? gap : ''}</p>
      {#if row.note && (row.note.flagged || row.note.text)}
        <div class="note">
          {#if row.note.flagged}<b>⚑ Flagged</b>{/if}
          <bdi>{row.note.text}</bdi>
        </div>
      {/if}
      {#if row.unsavedNote}
        <div class="note"><b>Note not saved</b> <bdi>{row.unsavedNote}</bdi></div>
      {/if}
      {#if row.look}<div class="look"><LookReason {scheme} look={row.look} /></div>{/if}
      {#each row.answers as answer, order (order)}
        <div class="note"><LeadAnswer {answer} note={row.note} /></div>
      {/each}
      {#each row.problems as problem, order (order)}
        <div class="problem callout">⚠ {problem}</div>
      {/each}
    </div>

    {#if near && twoRounds}
      <span class={['last-link', 'margin', { changed: row.linkChanged }]}>
        <span class="clipped">
          {row.lastLink
            ? `${linkTypeName(scheme, row.lastLink.type)} ${row.lastLink.target + 1}`
            : '–'}
        </span>
        {#if row.linkChanged}<b role="img" title="Changed" aria-label="changed to">→</b>{/if}
      </span>
    {/if}
    {#if near}
      <span class="link margin" data-margin={index}>
        {#if aimed || likely}
          <span class="candidate">
            {aimed ? 'Target' : 'Likely'}
            {likely ? confidence(likely.confidence) : ''}
          </span>
        {:else if row.link}
          <button
            tabindex="-1"
            title={row.link.state === 'proposed' ? 'Take this link' : 'Change this link'}
            onclick={on(clickLink)}
          >
            <LinkChip {scheme} link={row.link} />
          </button>
        {:else if mode.kind === 'label'}
          <button class="add" tabindex="-1" onclick={on(clickLink)}>Link…</button>
        {/if}
      </span>
    {/if}
  </div>
  {#if !gapIsInline}
    <div class="between">
      <p class={['prose', { blank: gap.trim() === '' }]} dir="auto" data-text>{gap}</p>
    </div>
  {/if}
</li>

<style>
  .row,
  .between {
    display: grid;
    grid-template-columns: var(--columns);
  }

  .row {
    padding: var(--row-padding) 0;
    border-radius: var(--radius);
  }

  .row:hover {
    background: var(--chrome);
  }

  .row.current {
    background: var(--accent-wash);
    box-shadow: inset 4px 0 var(--accent);
  }

  .aiming {
    cursor: crosshair;
  }

  .aimed {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  .barred {
    color: var(--line-strong);
  }

  .margin button {
    display: flex;
    min-width: 0;
  }

  .last-label,
  .last-link {
    justify-content: space-between;
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  .last-label {
    grid-column: last-label;
    padding-left: var(--space-3);
  }

  .last-link {
    grid-column: last-link;
    padding-right: var(--space-1);
  }

  .changed {
    color: var(--warning);
  }

  .changed span {
    text-decoration: line-through;
  }

  .disputed {
    padding: 0 var(--space-1);
    border-radius: var(--space-1);
    background: var(--warning-wash);
    color: var(--warning);
    font-size: var(--text-m);
    line-height: 1.25rem;
  }

  .margin .target {
    flex: none;
    margin-left: auto;
    color: var(--accent);
  }

  .look {
    padding-left: var(--space-2);
    border-left: 2px solid var(--warning);
  }

  .label {
    grid-column: label;
    padding-left: var(--space-3);
  }

  .number {
    grid-column: number;
    justify-content: end;
    padding-right: var(--space-3);
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  .current .number {
    color: var(--accent);
    font-weight: 700;
  }

  .text,
  .between p {
    grid-column: text;
    padding-right: var(--space-3);
  }

  .between p {
    color: var(--ink-quiet);
  }

  .between .blank {
    line-height: var(--space-2);
  }

  .note {
    color: var(--ink-quiet);
    font-size: var(--text-s);
    overflow-wrap: anywhere;
  }

  .note b {
    margin-right: var(--space-1);
    color: var(--warning);
    font-weight: 500;
  }

  .problem {
    width: fit-content;
    margin-top: var(--space-1);
    padding: 0.125rem var(--space-2);
    font-size: var(--text-s);
  }

  .link {
    grid-column: link;
  }

  .candidate {
    padding-left: var(--space-2);
    color: var(--accent);
    font-weight: 600;
  }

  .add {
    padding: 0 var(--space-2);
    color: var(--ink-quiet);
    visibility: hidden;
  }

  .row:hover .add {
    visibility: visible;
  }
</style>
