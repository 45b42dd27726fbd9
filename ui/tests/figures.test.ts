import { expect, test } from 'vitest';
import hotel from '../../assets/schemes/hotel.json';
import type { Figure } from '../src/api/types';
import { tileOf } from '../src/charts/marks';
import * as scales from '../src/charts/scales';
import { alphaInWords, effectOf, findings, kappaInWords } from '../src/lead/figures/interpretation';

function figure(value: number, interval: Figure['interval'] = null): Figure {
  return { value, interval, undefined: null };
}

test('a figure that rounds to zero has no sign', () => {
  const written = [-0.004, 0.004, -0.25, 0.25].map(scales.signed(scales.decimal));
  expect(written).toEqual(['0.00', '0.00', '−0.25', '+0.25']);
});

test('an undefined figure shows its reason, and never a number', () => {
  const none = { value: null, interval: null, undefined: 'Only one annotator.' };
  expect(tileOf('Kappa', none, scales.decimal, 'About kappa.', kappaInWords)).toEqual({
    name: 'Kappa',
    value: null,
    about: 'Only one annotator.',
  });
});

test('a scale reaches past every interval', () => {
  const figures = [figure(0.1, [-0.33, 0.2])];
  expect(scales.kappaScale(figures).low).toBe(-1);
  expect(scales.scaleAroundZero(figures, scales.decimal)).toMatchObject({ low: -0.4, high: 0.4 });
  expect(scales.place(0, scales.scaleFromZero([figure(0)], scales.seconds))).toBe(0);
});

test('a verdict agrees with the figure as it is printed', () => {
  expect([0.804, 0.806, 0.004].map(kappaInWords)).toEqual([
    'Substantial',
    'Almost perfect',
    'No better than chance',
  ]);
  expect([0.797, 0.7, 0.6].map(alphaInWords)).toEqual([
    'Reliable',
    'For tentative conclusions only',
    'Not yet reliable',
  ]);
});

test.for<[Figure['interval'], string]>([
  [null, 'unknown'],
  [[0, 0.9], 'unclear'],
  [[0.1, 0.9], 'higher'],
  [[-0.9, -0.1], 'lower'],
])('the interval %j makes an effect %s, whatever the value', ([interval, effect]) => {
  expect(effectOf(figure(0.5, interval))).toBe(effect);
});

test('findings claim only what an interval shows', () => {
  const label_differences = [
    { label: 'claim', difference: figure(-0.052, [-0.08, -0.02]) },
    { label: 'premise', difference: figure(0.2, [-0.01, 0.4]) },
  ];
  const [kappa_difference, seconds_difference] = [figure(0.3), figure(-1.5, [-2, -1])];
  expect(findings({ label_differences, kappa_difference, seconds_difference }, hotel)).toEqual([
    { text: 'Suggestions shifted the labels: Claim down 5.2 points.', shown: true },
    { text: 'There is too little shared work to compare agreement.', shown: false },
    { text: 'Suggestions save 1.5 s a clause.', shown: true },
  ]);
});
