<!-- The reviews that seem to hold an e-mail address or a phone number. -->
<script lang="ts">
  import type { Contact } from '../../api/types';
  import { counted } from '../../parts/wording';

  interface Props {
    contacts: Contact[];
    /** The ids of those that go into the release all the same. */
    keep: string[];
    inspect: (review: string) => void;
  }

  let { contacts, keep = $bindable(), inspect }: Props = $props();
  // A field that holds addresses puts every review here.
  const SHOWN = 100;
</script>

{#if contacts.length > 0}
  <p class="small">
    There seems to be an e-mail address or a phone number in {counted(contacts.length, 'review')}.
    Those that you don’t keep are left out.
  </p>
  <ul class="small" data-contacts>
    {#each contacts.slice(0, SHOWN) as { review, id, found, is_published } (review)}
      <li>
        <label class="cluster" title={is_published ? 'The last release has it.' : undefined}>
          <input
            type="checkbox"
            aria-label="Keep {id}"
            disabled={is_published}
            bind:checked={
              () => is_published || keep.includes(id),
              (kept) => (keep = kept ? [...keep, id] : keep.filter((other) => other !== id))
            }
          />
          Keep
        </label>
        <bdi class="clipped" title={found.join('\n')}>{found.join('; ')}</bdi>
        <button class="button plain" onclick={() => inspect(review)}>Read</button>
      </li>
    {/each}
    {#if contacts.length > SHOWN}
      <li class="quiet">And {counted(contacts.length - SHOWN, 'more review')}.</li>
    {/if}
  </ul>
{/if}

<style>
  ul {
    max-height: 10rem;
    overflow-y: auto;
  }

  li {
    display: flex;
    gap: var(--space-4);
    align-items: center;
    border-top: 1px solid var(--line);
  }

  label {
    flex: none;
  }

  bdi {
    flex: 1;
  }
</style>
