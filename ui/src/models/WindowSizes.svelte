<script lang="ts">
  import type { ModelChoices } from '../api/types';
  import Field from '../parts/Field.svelte';
  import { useActions, useBackend, useProject, useStatus } from '../services/context';
  import { useModels } from './state.svelte';

  const { choices }: { choices: ModelChoices } = $props();
  const backend = useBackend();
  const status = useStatus();
  const actions = useActions();
  const project = useProject();
  const models = useModels();
  const isLead = $derived(!project.view?.is_packet);
  // Derived separately, so that a change of another setting keeps what is being typed.
  const { type_l: savedL, type_c: savedC } = $derived(choices);
  let typeL = $derived(savedL);
  let typeC = $derived(savedC);
  const LIMITS = { min: 0, max: 100, step: 1, required: true };

  function save(event: SubmitEvent) {
    event.preventDefault();
    const sizes = { type_l: typeL, type_c: typeC };
    actions.act(async () => {
      await models.change(status.save(backend.call('set_windows', sizes)));
      status.show('Saved the history windows. The model is being retrained with them.');
    });
  }
</script>

<form onsubmit={save}>
  <Field name="Around it, last round" hint="type-L">
    <input type="number" name="type_l" {...LIMITS} disabled={!isLead} bind:value={typeL} />
  </Field>
  <Field name="Before it, this round" hint="type-C">
    <input type="number" name="type_c" {...LIMITS} disabled={!isLead} bind:value={typeC} />
  </Field>
  {#if isLead}
    <button class="button" disabled={typeL === savedL && typeC === savedC}>Save</button>
  {:else}
    <p class="quiet">Set by your lead.</p>
  {/if}
</form>

<style>
  form {
    display: grid;
    grid-template-columns: 1fr 1fr auto;
    gap: var(--space-3);
    align-items: center;
  }

  input {
    width: 100%;
  }
</style>
