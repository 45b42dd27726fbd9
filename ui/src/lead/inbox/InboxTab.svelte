<script lang="ts">
  import type { RaisedFlag } from '../../api/types';
  import { useHub } from '../../hub/state.svelte';
  import Await from '../../parts/Await.svelte';
  import Placeholder from '../../parts/Placeholder.svelte';
  import Section from '../../parts/Section.svelte';
  import { counted, number } from '../../parts/wording';
  import { useBackend, useStatus, useTyped } from '../../services/context';
  import type { TypedField } from '../../services/typed.svelte';
  import { useLead, useLeadRead } from '../state/lead.svelte';

  const { inspect }: { inspect: (review: string, clause?: number) => void } = $props();
  const lead = useLead();
  const backend = useBackend();
  const status = useStatus();
  const typed = useTyped();
  const hub = useHub();
  const inbox = useLeadRead(() => backend.call('inbox', {}));

  const PAGE = 50;
  let shown = $state(PAGE);
  const keyOf = (flag: RaisedFlag) => JSON.stringify([flag.review, flag.annotator, flag.clause]);

  async function answer({ review, annotator, clause }: RaisedFlag, field: TypedField) {
    const text = field.text.trim();
    await lead.save('answer', { review, annotator, clause, text });
    await inbox.load();
    if (field.text.trim() === text) field.forget();
    status.show(`${annotator} gets the answer ${hub.delivery}.`);
    document.querySelector<HTMLElement>('[data-answered=false] input')?.focus();
  }
</script>

<Await fetched={inbox}>
  {#snippet children(flags: RaisedFlag[])}
    {const open = $derived(flags.filter(({ answer }) => answer === null).length)}
    {#if flags.length === 0}
      <Placeholder title="No flags">
        <p class="quiet">
          When an annotator flags a clause or a review, it arrives here with their work.
        </p>
      </Placeholder>
    {:else}
      <div class="document" style:max-width="46rem">
        <Section
          title={open > 0 ? `${counted(open, 'flag')} to answer` : 'Every flag is answered'}
          about="An answer reaches the annotator {hub.delivery}, beside their flag."
        >
          <ul>
            {#each flags.slice(0, shown) as flag (keyOf(flag))}
              {const field = $derived(typed.field(`answer ${keyOf(flag)}`, flag.answer ?? ''))}
              <li class="stack" data-answered={flag.answer !== null}>
                <div class="cluster">
                  <b><bdi>{flag.annotator}</bdi></b>
                  <span class="quiet clipped">
                    on {flag.clause === null ? 'the whole' : `clause ${flag.clause + 1}`} of {flag.id}
                  </span>
                  <span class="spacer"></span>
                  {#if field.isUnsaved}<span class="unsent">Not sent</span>
                  {:else if flag.answer !== null}<span class="answered">✓ Answered</span>{/if}
                  <button
                    class="button plain"
                    onclick={() => inspect(flag.review, flag.clause ?? undefined)}
                  >
                    Inspect
                  </button>
                </div>
                <blockquote dir="auto">{flag.text}</blockquote>
                <p dir="auto"><span class="flag">⚑</span> {flag.note || 'Flagged with no note.'}</p>
                <form
                  onsubmit={(event) => {
                    event.preventDefault();
                    lead.submit(() => answer(flag, field));
                  }}
                >
                  <input
                    type="text"
                    dir="auto"
                    aria-label="Your answer"
                    placeholder="Your answer"
                    bind:value={() => field.text, (text) => (field.text = text)}
                  />
                  <button class="button" disabled={field.text.trim() === '' || !field.isUnsaved}>
                    {flag.answer === null ? 'Answer' : 'Change'}
                  </button>
                </form>
              </li>
            {/each}
          </ul>
          {#if flags.length > shown}
            <div>
              <button class="button" onclick={() => (shown += PAGE)}>
                Show more of the other {number(flags.length - shown)}
              </button>
            </div>
          {/if}
        </Section>
      </div>
    {/if}
  {/snippet}
</Await>

<style>
  li {
    padding: var(--space-2) 0 var(--space-4);
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  blockquote {
    max-height: calc(5 * var(--prose-line));
    margin: 0;
    padding-left: var(--space-3);
    overflow-y: auto;
    border-left: 3px solid var(--line);
    font: var(--text-prose) / var(--prose-line) var(--font-prose);
  }

  .flag {
    color: var(--warning);
  }

  .unsent {
    color: var(--warning);
    font-size: var(--text-s);
  }

  .answered {
    color: var(--support);
    font-size: var(--text-s);
  }

  form {
    display: flex;
    gap: var(--space-2);
  }

  input {
    flex: 1;
  }
</style>
