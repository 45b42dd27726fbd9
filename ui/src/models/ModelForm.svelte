<script lang="ts">
  import type { DeviceChoice, ModelChoices, Order } from '../api/types';
  import Section from '../parts/Section.svelte';
  import { number, sentence } from '../parts/wording';
  import CommandButton from '../services/CommandButton.svelte';
  import { useActions, useBackend } from '../services/context';
  import Options from './Options.svelte';
  import { useModels } from './state.svelte';
  import { needsEncoder } from './status';
  import WindowSizes from './WindowSizes.svelte';

  const { choices }: { choices: ModelChoices } = $props();
  const backend = useBackend();
  const actions = useActions();
  const models = useModels();
  const { download, status } = $derived(models);

  const DEVICES: Record<DeviceChoice, string> = {
    auto: 'Automatic',
    cpu: 'Processor',
    cuda: 'NVIDIA GPU',
    metal: 'Apple GPU',
  };
  const ORDERS: { value: Order; title: string; about: string }[] = [
    { value: 'listed', title: 'As listed', about: 'The next one to do in the list.' },
    {
      value: 'informative',
      title: 'Most informative',
      about: 'The least sure and least familiar first, with some drawn at random.',
    },
  ];

  const encoders = $derived.by(() => {
    const offers = choices.encoders.map(({ name, title, summary, download_megabytes }) => ({
      value: name,
      title: `${title} · ${number(download_megabytes)} MB`,
      about: summary,
    }));
    const own = { value: choices.encoder, title: 'Your own', about: choices.encoder };
    return offers.some(({ value }) => value === own.value) ? offers : [...offers, own];
  });

  const state = $derived.by(() => {
    const encoder = status?.encoder;
    if (download.running) return 'Downloading. You can go on labelling.';
    if (encoder?.state === 'ready') return `${encoder.name} is running on ${encoder.device}.`;
    if (encoder?.state === 'missing') return `${encoder.name} is not on this computer yet.`;
    return encoder?.state === 'failed' ? sentence(encoder.message) : 'Loading…';
  });

  const change = (call: () => Promise<null>) => actions.act(() => models.change(call()));
</script>

<Section title="Encoder">
  <Options
    name="Encoder"
    options={encoders}
    chosen={choices.encoder}
    disabled={download.running}
    choose={(name: string) => change(() => backend.call('set_encoder', { name }))}
  />
  <h3>Where it runs</h3>
  <Options
    name="Device"
    options={choices.devices.map((value) => ({ value, title: DEVICES[value] }))}
    chosen={choices.device}
    choose={(device: DeviceChoice) => change(() => backend.call('set_device', { device }))}
  />
  <div class="cluster">
    <p class="quiet" role="status" data-encoder-state={status?.encoder.state}>{state}</p>
    {#if needsEncoder(status) && !download.running}
      <CommandButton id="download" caption="Download" look="primary" />
    {/if}
  </div>
  {#if status?.problem}<p class="callout">{sentence(status.problem)}</p>{/if}
</Section>
<Section title="Which review comes next">
  <Options
    name="Order"
    options={ORDERS}
    chosen={choices.order}
    choose={(order: Order) => change(() => backend.call('set_order', { order }))}
  />
</Section>
<Section title="History windows" about="How many of your labels the model looks at, for a clause.">
  <WindowSizes {choices} />
</Section>
<Section
  title="Export"
  about="A file with the scheme and the models, and no reviews, for “clausa predict” to pre-label a large file with."
>
  <div><CommandButton id="export-model" caption="Export the model…" look="raised" /></div>
</Section>

<style>
  p {
    flex: 1;
    font-size: var(--text-s);
    overflow-wrap: anywhere;
  }
</style>
