<!-- A label and its link in words, with the text that the link points at. -->
<script lang="ts">
  import type { Scheme } from '../../api/types';
  import LabelChip from '../../review/LabelChip.svelte';
  import LinkChip from '../../review/LinkChip.svelte';
  import { ReviewText } from '../../review/text';
  import { clashOf } from '../adjudication/answers';
  import type { Answer, PendingDecision } from '../adjudication/decisions';

  const {
    answer,
    decision,
    scheme,
  }: { answer: Answer; decision: PendingDecision; scheme: Scheme } = $props();
  const { label, link } = $derived(answer);
  const target = $derived(link && decision.clauses[link.target]);
  const clash = $derived(clashOf(scheme, decision, answer));
</script>

<span class="answer">
  <LabelChip {scheme} id={label} />
  {#if link}
    <LinkChip {scheme} link={{ ...link, source: decision.clause, state: 'saved' }} />
  {:else}
    <span class="none quiet">no link</span>
  {/if}
</span>
{#if target}
  <span class="target clipped quiet" dir="auto">
    → {new ReviewText(decision.text).slice(target.start, target.end)}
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
