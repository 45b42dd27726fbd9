// What each kind of chart is given to draw.

import type { Figure } from '../api/types';
import { intervalOf, type Scale } from './scales';

export interface Tile {
  name: string;
  /** Null where it is undefined, and then `about` says why. */
  value: string | null;
  verdict?: string;
  about: string;
}

export function tileOf(
  name: string,
  figure: Figure,
  write: Scale['write'],
  about: string,
  verdict?: (value: number) => string,
): Tile {
  if (figure.value === null) return { name, value: null, about: figure.undefined ?? '' };
  const range = figure.interval ? ` Likely from ${intervalOf(figure, write)}.` : '';
  const value = write(figure.value);
  return { name, value, verdict: verdict?.(figure.value), about: about + range };
}

export interface PlotRow {
  name: string;
  /** The sample that the figure is computed from. */
  basis?: string;
  figure: Figure;
  color?: string;
  hollow?: boolean;
  /** Where the row leads. */
  open?: { title: string; run: () => void };
}

export interface HeatCell {
  text: string;
  detail?: string;
  /** All that the cell means, for its tooltip and for a screen reader. */
  name: string;
  /** From 0 to 1. */
  heat: number;
  /** Disagreement has a hue of its own. */
  warm?: boolean;
  chosen?: boolean;
  open?: () => void;
}

export interface Contrast {
  name: string;
  assisted: Figure;
  blind: Figure;
  difference: Figure;
  scale: Scale;
  /** The difference's scale. */
  around: Scale;
  unit?: string;
  /** For an effect above zero, and for one below. */
  words: [string, string];
  /** It does not share its scales with the row above. */
  apart?: boolean;
}
