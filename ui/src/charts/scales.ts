import type { Figure } from '../api/types';

/** How one kind of figure is written and drawn. */
export interface Scale {
  low: number;
  high: number;
  write: (value: number) => string;
}

function fixed(value: number, digits: number): string {
  return value
    .toFixed(digits)
    .replace(/^-(?=[0.]+$)/, '')
    .replace('-', '−');
}

export const decimal = (value: number) => fixed(value, 2);
export const percent = (share: number) => `${fixed(share * 100, 0)}%`;
export const finePercent = (share: number) => `${fixed(share * 100, 1)}%`;
/** Percentage points, without their unit. */
export const points = (share: number) => fixed(share * 100, 1);
export const seconds = (value: number) => `${fixed(value, 1)} s`;

export function signed(write: Scale['write']): Scale['write'] {
  return (value) => (value > 0 && /[1-9]/.test(write(value)) ? '+' : '') + write(value);
}

export function duration(totalSeconds: number): string {
  const minutes = Math.round(totalSeconds / 60);
  if (minutes === 0) return `${Math.round(totalSeconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const SHARES: Scale = { low: 0, high: 1, write: percent };

function extremes(figures: Figure[]): number[] {
  return figures.flatMap(({ value, interval }) => [value ?? 0, ...(interval ?? [])]);
}

/** From 0 to 1, or from -1 where agreement may be worse than chance. */
export function kappaScale(figures: Figure[]): Scale {
  return { low: Math.min(0, ...extremes(figures)) < 0 ? -1 : 0, high: 1, write: decimal };
}

/** A round number that is past every figure and interval. */
function reach(figures: Figure[]): number {
  const most = Math.max(0, ...extremes(figures).map(Math.abs)) || 1;
  const unit = 10 ** Math.floor(Math.log10(most));
  return ([1, 2, 4, 6, 8].find((times) => times * unit >= most) ?? 10) * unit;
}

export function scaleFromZero(figures: Figure[], write: Scale['write']): Scale {
  return { low: 0, high: reach(figures), write };
}

export function scaleAroundZero(figures: Figure[], write: Scale['write']): Scale {
  return { low: -reach(figures), high: reach(figures), write: signed(write) };
}

/** How far along the scale a value is, in percent. */
export function place(value: number, { low, high }: Scale): number {
  return 100 * Math.min(1, Math.max(0, (value - low) / (high - low)));
}

export function intervalOf({ interval }: Figure, write: Scale['write']): string {
  return interval ? `${write(interval[0])} to ${write(interval[1])}` : '';
}

/** All that a figure has to say, for a tooltip. */
export function describe(figure: Figure, write: Scale['write']): string {
  if (figure.value === null) return figure.undefined ?? '';
  const interval = figure.interval ? `95% interval ${intervalOf(figure, write)}` : 'no interval';
  return `${write(figure.value)}; ${interval}`;
}
