<!-- Work with suggestions against the blind share, for the team or for one annotator. -->
<script lang="ts">
  import type { Bias, BiasGroup, Figure, Scheme } from '../../api/types';
  import type { Contrast } from '../../charts/marks';
  import * as scales from '../../charts/scales';
  import Section from '../../parts/Section.svelte';
  import { counted, number } from '../../parts/wording';
  import { labelName } from '../../review/scheme';
  import Contrasts from './Contrasts.svelte';
  import DotPlot from './DotPlot.svelte';
  import { findings } from './interpretation';

  const { bias, scheme }: { bias: Bias; scheme: Scheme } = $props();
  const { assisted, blind, unassisted, suggestions } = $derived(bias);
  const isComparable = $derived(assisted.reviews > 0 && blind.reviews > 0);

  const contrasts = $derived.by((): Contrast[] => {
    const shareIn = ({ labels }: BiasGroup, id: string) => labels.find(({ label }) => label === id);
    const shares = bias.label_differences.flatMap(({ label, difference }) => {
      const [helped, alone] = [shareIn(assisted, label), shareIn(blind, label)];
      if (!helped || !alone || helped.count + alone.count === 0) return [];
      const name = labelName(scheme, label);
      return { name, assisted: helped.share, blind: alone.share, difference };
    });
    const both = shares.flatMap(({ assisted, blind }): Figure[] => [assisted, blind]);
    const scale = scales.scaleFromZero(both, scales.finePercent);
    const around = scales.scaleAroundZero(
      shares.map(({ difference }) => difference),
      scales.points,
    );
    const times = [assisted.seconds_per_clause, blind.seconds_per_clause];
    return [
      ...shares.map((share): Contrast => {
        return { ...share, scale, around, unit: ' points', words: ['More often', 'Less often'] };
      }),
      {
        name: 'Agreement (kappa)',
        assisted: assisted.kappa,
        blind: blind.kappa,
        difference: bias.kappa_difference,
        scale: scales.kappaScale([assisted.kappa, blind.kappa]),
        around: scales.scaleAroundZero([bias.kappa_difference], scales.decimal),
        words: ['Higher', 'Lower'],
        apart: true,
      },
      {
        name: 'Time per clause',
        assisted: assisted.seconds_per_clause,
        blind: blind.seconds_per_clause,
        difference: bias.seconds_difference,
        scale: scales.scaleFromZero(times, scales.seconds),
        around: scales.scaleAroundZero([bias.seconds_difference], scales.seconds),
        words: ['Slower', 'Faster'],
        apart: true,
      },
    ];
  });

  const fates = $derived([
    { name: 'All suggestions', basis: number(suggestions.shown), figure: suggestions.acceptance },
    { name: 'Upheld by gold', figure: suggestions.upheld_acceptance },
    {
      name: 'Overturned by gold',
      basis: number(suggestions.overturned),
      figure: suggestions.overturned_acceptance,
      color: 'var(--attack)',
    },
  ]);
</script>

<Section
  wide
  title="Did the suggestions bias the work?"
  about={isComparable
    ? `${counted(assisted.reviews, 'review')} with suggestions, against ${number(blind.reviews)} drawn at random and shown blind. First finished rounds only.`
    : assisted.reviews === 0
      ? 'No finished review was shown with a suggestion, so there is nothing to compare.'
      : 'No blind review has been finished, so there is nothing to compare with. A blind share is set when reviews are shared out.'}
>
  {#if isComparable}
    <ul aria-label="Findings">
      {#each findings(bias, scheme) as { text, shown } (text)}
        <li class={{ shown }}>{text}</li>
      {/each}
    </ul>
    <Contrasts {contrasts} />
    <p class="quiet">
      An effect is shown where the 95% interval leaves out zero. By chance alone, that happens to
      one comparison in twenty; and a wide interval does not prove that there is no effect.
      {#if unassisted.reviews > 0}
        Left out, as not drawn at random: {counted(unassisted.reviews, 'review')} with no suggestion for
        another reason.
      {/if}
    </p>
  {/if}
</Section>
{#if suggestions.shown > 0}
  <Section
    title="How often suggestions were accepted"
    about="Someone who reads with care accepts far fewer of those that gold later overturns."
  >
    <DotPlot name="Acceptance" rows={fates} scale={scales.SHARES} />
  </Section>
{/if}

<style>
  ul {
    padding: var(--space-2) var(--space-4) var(--space-2) 1.75rem;
    border-radius: var(--radius);
    background: var(--chrome);
    list-style: circle;
  }

  .shown {
    font-weight: 600;
    list-style: disc;
  }

  p {
    max-width: 52rem;
    font-size: var(--text-xs);
  }
</style>
