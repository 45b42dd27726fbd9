<!-- One of a few settings, which takes effect when it is chosen. -->
<script lang="ts" generics="T extends string">
  interface Props {
    name: string;
    options: { value: T; title: string; about?: string }[];
    chosen: T;
    disabled?: boolean;
    choose: (value: T) => void;
  }

  const { name, options, chosen, disabled = false, choose }: Props = $props();
  let group: HTMLElement;

  /** The mark follows `chosen`, so a change that is refused never looks made. */
  function ask(value: T) {
    for (const input of group.querySelectorAll('input')) input.checked = input.value === chosen;
    choose(value);
  }
</script>

<div role="radiogroup" aria-label={name} bind:this={group}>
  {#each options as { value, title, about } (value)}
    <label class="choice">
      <input
        type="radio"
        {name}
        {value}
        {disabled}
        checked={value === chosen}
        onchange={() => ask(value)}
      />
      {title}
      {#if about}<small>{about}</small>{/if}
    </label>
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr));
    gap: var(--space-2);
  }

  label {
    column-gap: var(--space-2);
  }
</style>
