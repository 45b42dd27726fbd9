<!-- The loading and error states of whatever is fetched. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { Fetched } from '../api/fetched.svelte';
  import Placeholder from './Placeholder.svelte';
  import { sentence } from './wording';

  const { fetched, children }: { fetched: Fetched<T>; children: Snippet<[T]> } = $props();
</script>

{#if fetched.failure !== null}
  <Placeholder title="This could not be read">
    <p class="callout danger" role="alert">{sentence(fetched.failure)}</p>
    <button class="button" onclick={() => fetched.load()}>Try again</button>
  </Placeholder>
{:else if fetched.value === undefined}
  <Placeholder title="Loading…" waiting />
{:else}
  {@render children(fetched.value)}
{/if}
