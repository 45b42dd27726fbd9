<script lang="ts">
  import Placeholder from '../parts/Placeholder.svelte';
  import CommandButton from '../services/CommandButton.svelte';
  import BriefBar from './BriefBar.svelte';
  import PracticeAnswer from './PracticeAnswer.svelte';
  import RoundBar from './RoundBar.svelte';
  import Sheet from './Sheet.svelte';
  import type { DeskState } from './state.svelte';

  const { desk }: { desk: DeskState } = $props();
</script>

<RoundBar {desk} />
{#if desk.mode.kind === 'answer' && desk.view.brief.practice_answer}
  <PracticeAnswer {desk} gold={desk.view.brief.practice_answer} />
{:else if desk.shownRound.clauses.length > 0}
  <BriefBar {desk} />
  {#key desk}<Sheet {desk} />{/key}
{:else}
  <Placeholder title="This round has no clauses">
    <p dir="auto">{desk.view.text}</p>
    <CommandButton id="skip" caption="Skip the review" look="raised" />
  </Placeholder>
{/if}
