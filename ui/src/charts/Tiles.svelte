<!-- The few figures that a page is about. -->
<script lang="ts">
  import type { Tile } from './marks';

  const { tiles }: { tiles: Tile[] } = $props();
</script>

<dl>
  {#each tiles as { name, value, verdict, about } (name)}
    <div data-figure={name}>
      <dt>{name}</dt>
      <dd>
        <b class={{ quiet: value === null }}>{value ?? 'Not known'}</b>
        {verdict}
      </dd>
      <dd class="about quiet tiny">{about}</dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 13rem), 1fr));
    gap: var(--space-3);
  }

  div {
    padding: var(--space-2) var(--space-4) var(--space-3);
    border: 1px solid var(--line);
    border-radius: var(--radius-l);
    background: var(--raised);
  }

  dt {
    font-size: var(--text-s);
    font-weight: 600;
  }

  b {
    margin-right: var(--space-1);
    font: 600 1.75rem / 1.3 var(--font-prose);
  }

  b.quiet {
    font-weight: 400;
  }
</style>
