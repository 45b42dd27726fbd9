<script lang="ts">
  import type { ProjectView } from '../../api/types';
  import Placeholder from '../../shell/Placeholder.svelte';

  const { project }: { project: ProjectView; inspect: (review: string, clause?: number) => void } =
    $props();
</script>

<Placeholder title={project.name} waiting />
