<!-- Why a label is doubted, in a sentence or two. -->
<script lang="ts">
  import type { Scheme, SecondLook } from '../api/types';
  import { number } from '../parts/wording';
  import { labelName } from '../review/scheme';

  const { scheme, look }: { scheme: Scheme; look: SecondLook } = $props();
  const { suggested, twin } = $derived(look);
</script>

<span data-look>
  {#if suggested !== null}The model would say <b>{labelName(scheme, suggested)}</b>.{/if}
  {#if twin}
    In review {number(twin.number)} you gave <b>{labelName(scheme, twin.label)}</b> to
    <q dir="auto">{twin.text}</q>
  {/if}
</span>

<style>
  span {
    color: var(--ink-quiet);
    font-size: var(--text-s);
    overflow-wrap: anywhere;
  }

  b {
    color: var(--ink);
  }
</style>
