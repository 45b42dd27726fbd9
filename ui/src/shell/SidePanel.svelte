<!-- Reference material beside the current screen. Keys still go to the screen. -->
<script lang="ts">
  import Definitions from '../desk/Definitions.svelte';
  import Details from '../desk/Details.svelte';
  import type { DeskState } from '../desk/state.svelte';
  import { useNavigation } from '../services/context';
  import type { Panel } from '../services/navigation.svelte';
  import WhyPanel from '../why/WhyPanel.svelte';
  import KeyList from './KeyList.svelte';

  const { panel, desk }: { panel: Panel; desk: DeskState | null } = $props();
  const navigation = useNavigation();
  const TITLES = {
    definitions: 'Definitions',
    details: 'About this review',
    why: 'Why?',
    keys: 'Keys',
    rebind: 'Change keys',
  };
</script>

<aside aria-label={TITLES[panel]}>
  <header>
    <h2>{TITLES[panel]}</h2>
    <button class="button plain" onclick={() => (navigation.panel = null)}>Close</button>
  </header>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must be reachable by key) -->
  <div tabindex="0" role="group" aria-label={TITLES[panel]} data-scrolls>
    {#if panel === 'keys' || panel === 'rebind'}
      <KeyList />
    {:else if desk && panel === 'definitions'}
      <Definitions {desk} />
    {:else if desk && panel === 'why'}
      <WhyPanel {desk} />
    {:else if desk}
      <Details view={desk.view} />
    {/if}
  </div>
</aside>

<style>
  aside {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(19rem, 26vw, 26rem);
    border-left: 1px solid var(--line);
    background: var(--chrome);
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: var(--space-2) var(--space-2) var(--space-1) var(--space-4);
  }

  div {
    padding: 0 var(--space-4) var(--space-4);
    overflow-y: auto;
    outline-offset: -2px;
    font-size: var(--text-s);
  }
</style>
