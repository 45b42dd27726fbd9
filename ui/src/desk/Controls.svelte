<!-- Under the review: what to do next, and the keys that act now. Each is also a button. -->
<script lang="ts">
  import { takeFocus } from '../parts/focus';
  import Key from '../parts/Key.svelte';
  import { counted } from '../parts/wording';
  import { inUse } from '../review/scheme';
  import CommandButton from '../services/CommandButton.svelte';
  import { useCommands } from '../services/context';
  import { likeliestAim } from './linking';
  import { isConfident } from './offers';
  import type { DeskState } from './state.svelte';

  const { desk }: { desk: DeskState } = $props();
  const { mode, round, scheme } = $derived(desk);
  const commands = useCommands();
  const hinted = $derived(
    commands.all.filter(({ hint, scopes }) => hint && scopes[0] === mode.kind),
  );
  const overriding = $derived(desk.checking && round.breaches.length > 0);

  const offered = $derived((desk.offer().label ?? desk.offer().link) !== null);
  const confident = $derived(
    [...(desk.onScreen?.offers.values() ?? [])].filter(isConfident).length,
  );
  const takeConfident = $derived(confident > 0 ? `Take ${confident} confident` : 'Take confident');
  const keepsRest = $derived(desk.looks.length > 0 && round.labels.includes(null));
  const target = $derived(
    mode.kind === 'label' ? likeliestAim(desk, desk.offer())?.target : undefined,
  );

  const prompt = $derived.by(() => {
    const clause = `clause ${desk.focus + 1}`;
    if (mode.kind === 'link')
      return `Link ${clause} to clause ${mode.target + 1}, or click another.`;
    if (mode.kind === 'split') return 'Choose the word that starts the second clause, or click it.';
    if (mode.kind !== 'write') return 'Comparing two rounds. Nothing can be changed here.';
    if (mode.what === 'reason') return 'Why finish with a rule broken?';
    return mode.what === 'clause note' ? `Note on ${clause}` : 'Note on the review';
  });
</script>

<section aria-label="Actions">
  <div class="main">
    {#if mode.kind === 'label'}
      {#each inUse(scheme.labels) as label (label.id)}
        <button
          class="button label"
          title={label.definition}
          data-command="label:{label.id}"
          style:--color={label.color}
          onclick={() => commands.run(`label:${label.id}`)}
        >
          {#if label.key}<Key chord={label.key} />{/if}
          {label.name}
        </button>
      {/each}
      <span class="spacer"></span>
      {#if round.status === 'finished'}
        <CommandButton id="new-round" caption="Start round {round.number + 1}" look="primary" />
      {:else}
        {#if desk.view.last_round}
          <CommandButton id="keep" caption="Keep" look="raised" />
        {:else if desk.view.suggestions.clauses.length > 0}
          <CommandButton id="take-confident" caption={takeConfident} look="raised" />
        {/if}
        <CommandButton id="take" caption="Take suggestion" look="raised" />
        <CommandButton
          id="finish"
          caption={overriding ? 'Next problem' : keepsRest ? 'Keep the rest' : 'Finish'}
          look={keepsRest || (round.breaches.length === 0 && !offered) ? 'primary' : 'raised'}
        />
      {/if}
    {:else if mode.kind === 'answer'}
      <p>Your answer is shaded where it differs from gold.</p>
      <span class="spacer"></span>
      <CommandButton id="leave-answer" caption="Next review" look="primary" />
    {:else if mode.kind === 'write'}
      {const field = $derived(mode.field)}
      <label for="draft">{prompt}</label>
      <input
        id="draft"
        type="text"
        dir="auto"
        bind:value={() => field.text, (text) => (field.text = text)}
        {@attach takeFocus}
      />
    {:else}
      <p>{prompt}</p>
    {/if}
  </div>
  <div class="hints">
    {#each hinted as { id, hint = '' } (id)}
      <CommandButton
        {id}
        caption={id.startsWith('link-as:') && target !== undefined ? `${hint} ${target + 1}` : hint}
      />
    {/each}
    {#if mode.kind === 'label' && desk.view.last_round && round.status !== 'finished'}
      <CommandButton id="keep-rest" caption="Keep the rest" />
      {#if [...desk.offers.values()].some(isConfident)}<CommandButton
          id="take-confident"
          caption={takeConfident}
        />{/if}
    {/if}
    {#if mode.kind === 'link'}<CommandButton id="unlink" caption="No link" />{/if}
    {#if ['link', 'split', 'write'].includes(mode.kind)}<CommandButton
        id="cancel"
        caption={mode.kind === 'write' ? 'Not now' : 'Cancel'}
      />{/if}
    <span class="spacer"></span>
    {#if mode.kind === 'label' && overriding}
      <span class="warning" role="alert">
        Not finished: {counted(round.breaches.length, 'problem')}
      </span>
      <CommandButton id="override" caption="Finish anyway" />
    {:else if mode.kind === 'label' && round.status === 'finished'}
      <span class="quiet">A change here reopens round {round.number}.</span>
    {:else if mode.kind === 'label' && desk.view.brief.cuts_locked}
      <span class="quiet">The lead has locked the cuts in this stage.</span>
    {/if}
  </div>
</section>

<style>
  section {
    flex: none;
    padding: var(--space-2) var(--space-4) var(--space-1);
    border-top: 1px solid var(--line);
    background: var(--chrome);
    font-size: var(--text-s);
    font-variant-numeric: tabular-nums;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    max-width: 78rem;
    margin: auto;
  }

  .main {
    gap: 0.375rem;
    min-height: 2rem;
  }

  .hints {
    margin-top: var(--space-1);
  }

  .label {
    padding: 0 0.625rem;
    box-shadow: inset 3px 0 var(--color);
  }

  p,
  label {
    padding: 0 var(--space-2);
    font-weight: 500;
  }

  input {
    flex: 1;
  }

  .warning {
    color: var(--warning);
    font-weight: 600;
  }

  /* The count follows the scrolling, so it must not make the bar wrap and hide a line. */
  section :global([data-command='take-confident']) {
    min-width: 10.75rem;
  }

  /* A target's number comes and goes without moving the buttons after it. */
  .hints :global([data-command^='link-as:']) {
    min-width: 6.875rem;
  }
</style>
