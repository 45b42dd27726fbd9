<script lang="ts">
  import { useHub } from '../../hub/state.svelte';
  import Choices from '../../parts/Choices.svelte';
  import Field from '../../parts/Field.svelte';
  import { takeFocus } from '../../parts/focus';
  import { counted } from '../../parts/wording';
  import { useStatus, useTyped } from '../../services/context';
  import StageField from '../sharing/StageField.svelte';
  import type { LeadState } from '../state/lead.svelte';

  interface Props {
    lead: LeadState;
    reviews: string[];
    /** Those who finished any of the reviews. */
    finishers: string[];
    close: () => void;
  }

  const { lead, reviews, finishers, close }: Props = $props();
  const status = useStatus();
  const typed = useTyped();
  const hub = useHub();
  const comment = typed.field('return comment');
  let stage = $state('');
  // Stores who is left out, since the list of finishers grows as work arrives.
  let spared = $state.raw<string[]>([]);
  const chosen = $derived(finishers.filter((name) => !spared.includes(name)));

  async function send() {
    // No names means everyone, which also reaches those who skipped.
    const annotators = chosen.length === finishers.length ? [] : chosen;
    const args = { reviews, annotators, comment: comment.text.trim(), stage: stage.trim() || null };
    const rounds = await lead.save('return_reviews', args);
    comment.forget();
    status.show(`Asked for ${counted(rounds, 'new round')}. Annotators get them ${hub.delivery}.`);
    close();
  }
</script>

<form
  onsubmit={(event) => {
    event.preventDefault();
    lead.submit(send);
  }}
>
  <Field name="What should they look at again?" hint="Their earlier rounds stay as they are.">
    <input
      type="text"
      name="comment"
      dir="auto"
      bind:value={() => comment.text, (text) => (comment.text = text)}
      {@attach takeFocus}
    />
  </Field>
  <StageField stages={lead.team.value?.stages ?? []} blank="As before" bind:name={stage} />
  <div class="cluster">
    <Choices
      name="To"
      options={finishers.map((name) => ({ id: name, name }))}
      bind:chosen={
        () => chosen, (now) => (spared = finishers.filter((name) => !now.includes(name)))
      }
    />
    <span class="spacer"></span>
    <button class="button" type="button" onclick={close}>Cancel</button>
    <button class="button primary" disabled={chosen.length === 0 && finishers.length > 0}>
      Return {counted(reviews.length, 'review')}
    </button>
  </div>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: 1fr 14rem;
    gap: var(--space-2) var(--space-4);
    padding: var(--space-3) var(--space-4);
    border-top: 1px solid var(--line);
    background: var(--chrome);
  }

  div {
    grid-column: 1 / -1;
  }
</style>
