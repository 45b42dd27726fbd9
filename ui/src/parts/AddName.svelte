<!-- A field that adds one thing by its name. -->
<script lang="ts">
  const { id, hint, add }: { id: string; hint: string; add: (name: string) => void } = $props();
  let name = $state('');

  function submit(event: Event) {
    event.preventDefault();
    if (name.trim() !== '') add(name.trim());
    name = '';
  }
</script>

<form onsubmit={submit}>
  <input {id} type="text" dir="auto" aria-label={hint} placeholder={hint} bind:value={name} />
  <button class="button" disabled={name.trim() === ''}>Add</button>
</form>

<style>
  form {
    display: flex;
    gap: var(--space-2);
    max-width: 22rem;
  }

  input {
    flex: 1;
    width: 0;
  }
</style>
