<script lang="ts">
  import type { Invitation } from '../api/types';

  const { invitation }: { invitation: Invitation } = $props();
  let field = $state<HTMLInputElement>();
  let caption = $state('Copy');

  /** If the page may not write to the clipboard, the text is left selected for Ctrl+C. */
  async function copy() {
    field?.focus();
    field?.select();
    try {
      await navigator.clipboard.writeText(invitation.url);
      caption = '✓ Copied';
    } catch {
      caption = 'Press the keys to copy';
    }
  }
</script>

<div class="card stack">
  <div class="cluster">
    <input
      id="hub-invitation"
      type="text"
      readonly
      aria-label="The invitation"
      value={invitation.url}
      bind:this={field}
    />
    <button class="button primary" id="hub-copy" onclick={copy}>{caption}</button>
  </div>
  <small>
    Send this to <bdi>{invitation.annotator}</bdi> alone, to paste on the start screen. It holds
    their password, and is not shown again.
    {#if invitation.is_local}
      It names this computer: for use on another, put in this one’s host name.
    {/if}
  </small>
</div>

<style>
  .card {
    grid-column: 1 / -1;
    padding: var(--space-3);
    border-radius: var(--radius);
    background: var(--accent-wash);
  }

  input {
    flex: 1;
  }
</style>
