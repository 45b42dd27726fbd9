<script lang="ts">
  import Field from '../parts/Field.svelte';

  interface Props {
    url: string;
    password: string;
    name: string;
    asksPassword: boolean;
  }

  let { url = $bindable(), password = $bindable(), name, asksPassword }: Props = $props();
</script>

<div class="address">
  <Field {name}>
    <input
      id="hub-url"
      type="text"
      placeholder="postgres://user@host/database"
      spellcheck="false"
      autocomplete="off"
      bind:value={url}
    />
  </Field>
</div>
{#if asksPassword}
  <Field name="Password">
    <input id="hub-password" type="password" autocomplete="off" bind:value={password} />
  </Field>
{/if}

<style>
  .address {
    flex: 1;
    min-width: 0;
  }

  #hub-password {
    width: 9rem;
  }
</style>
