<script lang="ts">
  import type { CurvePoint } from '../api/types';
  import { decimal } from '../charts/scales';
  import { counted, number } from '../parts/wording';

  const { curve }: { curve: CurvePoint[] } = $props();
  const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [190, 10, 38, 36, 16];
  const SERIES = [
    { score: 'accuracy', name: 'Labels right' },
    { score: 'macro_f1', name: 'Macro-F1' },
  ] as const;
  let width = $state(0);

  // A square-root axis, since the first few reviews teach the most.
  const most = $derived(Math.sqrt(curve.at(-1)?.reviews ?? 0) || 1);
  const x = (reviews: number) => LEFT + (Math.sqrt(reviews) / most) * (width - LEFT - RIGHT);
  const y = (score: number) => TOP + (1 - score) * (HEIGHT - TOP - BOTTOM);
  const isClear = (index: number) =>
    x(curve[index + 1]?.reviews ?? Infinity) - x(curve[index]?.reviews ?? 0) > 24;

  const describe = ({ reviews, accuracy, macro_f1 }: CurvePoint) =>
    `After ${counted(reviews, 'review')}: ${decimal(accuracy)} right, macro-F1 ${decimal(macro_f1)}`;
</script>

<div bind:clientWidth={width}>
  <svg width="100%" height={HEIGHT} role="img" aria-label={curve.map(describe).join('. ')}>
    {#each [0, 0.25, 0.5, 0.75, 1] as tick (tick)}
      <path class="grid" d="M{LEFT} {y(tick)}H{width - RIGHT}" />
      <text x={LEFT - 8} y={y(tick) + 4} text-anchor="end">{decimal(tick)}</text>
    {/each}
    {#each curve as { reviews }, index (index)}
      {#if isClear(index)}
        <text x={x(reviews)} y={y(0) + 16} text-anchor="middle">{number(reviews)}</text>
      {/if}
    {/each}
    <text x={LEFT} y={HEIGHT - 4}>Reviews learned from</text>
    {#each SERIES as { score, name }, order (score)}
      <g class={score}>
        <polyline points={curve.map((at) => `${x(at.reviews)},${y(at[score])}`).join(' ')} />
        {#each curve as point, index (index)}
          <circle cx={x(point.reviews)} cy={y(point[score])} r="3.5">
            <title>{describe(point)}</title>
          </circle>
        {/each}
        <g transform="translate({width - 215 + order * 115} {HEIGHT - 8})">
          <polyline points="0,0 20,0" />
          <text x="26" y="4">{name}</text>
        </g>
      </g>
    {/each}
  </svg>
</div>

<style>
  svg {
    display: block;
  }

  text {
    fill: var(--ink-quiet);
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
  }

  .grid {
    stroke: var(--line);
  }

  .accuracy {
    color: var(--accent);
  }

  .macro_f1 {
    color: var(--attack);
  }

  polyline {
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
  }

  .macro_f1 polyline {
    stroke-dasharray: 5 3;
  }

  circle {
    fill: currentColor;
  }
</style>
