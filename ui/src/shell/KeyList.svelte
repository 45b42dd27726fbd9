<script lang="ts">
  import { byGroup } from '../keys/table';
  import Key from './Key.svelte';
  import { useWorkspace } from './workspace.svelte';

  const workspace = useWorkspace();
  const groups = $derived.by(() => {
    const all = byGroup(workspace.commands.filter(({ keys }) => keys.length > 0));
    const isLive = ([, commands]: (typeof all)[number]) =>
      commands.some(({ scopes }) => scopes.includes(workspace.scope));
    return [...all.filter(isLive), ...all.filter((group) => !isLive(group))];
  });
</script>

{#each groups as [group, commands] (group)}
  <h3>{group}</h3>
  <dl>
    {#each commands as { id, title, keys } (id)}
      <div>
        <dt>{title}</dt>
        <dd>
          {#each keys as chord (chord)}<Key {chord} />{/each}
        </dd>
      </div>
    {/each}
  </dl>
{/each}

<style>
  h3 {
    margin: var(--space-3) 0 var(--space-1);
    color: var(--ink-quiet);
    font-size: var(--text-xs);
  }

  div {
    display: flex;
    gap: var(--space-3);
    align-items: baseline;
    justify-content: space-between;
    padding: 0.1875rem 0;
    border-top: 1px solid var(--line);
  }

  dd {
    display: flex;
    gap: var(--space-1);
  }
</style>
