<script lang="ts">
  import type { AnnotatorStats, Scheme } from '../../api/types';

  const { stats }: { stats: AnnotatorStats; scheme: Scheme } = $props();
</script>

<p>{stats.annotator}</p>
