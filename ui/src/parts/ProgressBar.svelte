<script lang="ts">
  const { done, name }: { done: number | null | undefined; name: string } = $props();
  const percent = $derived(done == null ? undefined : Math.round(done * 100));
</script>

<span class="track" role="progressbar" aria-label={name} aria-valuenow={percent}>
  <span class={{ unknown: percent === undefined }} style:width="{percent ?? 30}%"></span>
</span>

<style>
  span {
    display: block;
    height: var(--space-1);
    border-radius: var(--radius);
    background: var(--accent);
  }

  .track {
    width: 100%;
    overflow: hidden;
    background: var(--line);
  }

  @media (prefers-reduced-motion: no-preference) {
    .unknown {
      animation: sweep 1.4s linear infinite;
    }
  }

  @keyframes sweep {
    from {
      transform: translateX(-100%);
    }
    to {
      transform: translateX(340%);
    }
  }
</style>
