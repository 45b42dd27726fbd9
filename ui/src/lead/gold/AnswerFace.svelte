<!-- A label and its link in words, with the text that the link points at. -->
<script lang="ts">
  import type { Scheme } from '../../api/types';
  import LabelChip from '../../desk/LabelChip.svelte';
  import LinkChip from '../../desk/LinkChip.svelte';
  import { ReviewText } from '../../desk/text';
  import { clashOf } from './answers';
  import type { Answer, Matter } from './docket';

  const { answer, matter, scheme }: { answer: Answer; matter: Matter; scheme: Scheme } = $props();
  const { label, link } = $derived(answer);
  const target = $derived(link && matter.clauses[link.target]);
  const clash = $derived(clashOf(scheme, matter, answer));
</script>

<span class="answer">
  <LabelChip {scheme} id={label} />
  {#if link}
    <LinkChip {scheme} link={{ ...link, source: matter.clause, state: 'saved' }} />
  {:else}
    <span class="none quiet">no link</span>
  {/if}
</span>
{#if target}
  <span class="target clipped quiet" dir="auto">
    → {new ReviewText(matter.text).slice(target.start, target.end)}
  </span>
{/if}
{#if clash}<span class="clash">{clash}</span>{/if}

<style>
  .answer {
    display: flex;
    align-items: baseline;
    font-size: var(--text-s);
  }

  .none {
    padding-left: var(--space-2);
  }

  .target {
    font: 0.9375rem var(--font-prose);
  }

  .clash {
    color: var(--warning);
    font-size: var(--text-xs);
  }
</style>
