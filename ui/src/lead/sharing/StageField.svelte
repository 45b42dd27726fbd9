<script lang="ts">
  import type { Team } from '../../api/types';
  import Field from '../../parts/Field.svelte';

  interface Props {
    stages: Team['stages'];
    /** What an empty field means. */
    blank: string;
    name: string;
  }

  let { stages, blank, name = $bindable() }: Props = $props();
  const id = $props.id();
  const isNew = $derived(!stages.some(({ stage }) => stage.name === name.trim()));
</script>

<Field name="Stage" hint={name.trim() && isNew ? 'A new stage.' : 'Choose one, or name a new one.'}>
  <input type="text" name="stage" dir="auto" list={id} placeholder={blank} bind:value={name} />
  <datalist {id}>
    {#each stages as { stage } (stage.id)}<option value={stage.name}></option>{/each}
  </datalist>
</Field>
