<script lang="ts">
  interface Props {
    draft: { changed: boolean; reset: () => void };
    about: string;
    caption: string;
    problem?: string | null;
    save: () => void;
  }

  const { draft, about, caption, problem = null, save }: Props = $props();
</script>

<div>
  {#if problem}<p class="problem" role="alert">{problem}</p>{:else}<p class="quiet">{about}</p>{/if}
  <button class="button" disabled={!draft.changed} onclick={() => draft.reset()}>Discard</button>
  <button class="button primary" id="save" disabled={!draft.changed || !!problem} onclick={save}>
    {caption}
  </button>
</div>

<style>
  div {
    display: flex;
    gap: var(--space-2);
    align-items: center;
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--line);
    background: var(--chrome);
  }

  p {
    flex: 1;
    font-size: var(--text-s);
  }

  .problem {
    color: var(--warning);
    font-weight: 600;
  }
</style>
