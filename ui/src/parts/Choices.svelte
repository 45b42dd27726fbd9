<!-- Any of a few things, as a row of check boxes. -->
<script lang="ts">
  interface Props {
    name: string;
    options: { id: string; name: string }[];
    chosen: string[];
  }

  let { name, options, chosen = $bindable() }: Props = $props();

  function toggle(id: string) {
    chosen = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
  }
</script>

<div class="cluster" role="group" aria-label={name}>
  {#each options as { id, name } (id)}
    <label class="choice">
      <input type="checkbox" value={id} checked={chosen.includes(id)} onchange={() => toggle(id)} />
      <bdi class="clipped">{name}</bdi>
    </label>
  {/each}
</div>

<style>
  label {
    column-gap: var(--space-2);
    max-width: 14rem;
    padding: 0.3125rem var(--space-3) 0.3125rem var(--space-2);
  }
</style>
