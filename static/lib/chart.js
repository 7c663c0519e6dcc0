// Charts in the theme's colours. The library is fetched when the first one is drawn.

import { html, useEffect, useRef, useState } from '../vendor/preact.js';
import { number } from './format.js';
import { useDark } from './theme.js';

const PALETTE = ['brand-text', 'series-2', 'series-3', 'series-4', 'series-5', 'muted'];

/**
 * @typedef {object} ChartProps
 * @property {string} label what it shows, for screen readers
 * @property {'bar' | 'line' | 'doughnut'} [type]
 * @property {string[]} labels
 * @property {{label: string, data: (number | null)[], colour?: string}[]} series
 *   `colour` names a token, such as "danger"
 * @property {(value: number) => string} [format]
 * @property {boolean} [stacked]
 * @property {boolean} [horizontal]
 * @property {number} [height]
 */

/** A canvas cannot read a CSS variable. @param {HTMLElement} probe @param {string} token */
function resolveColour(probe, token) {
  probe.style.color = `var(--${token})`;
  return getComputedStyle(probe).color;
}

/** @param {ChartProps} props @param {(token: string) => string} colour @returns {any} */
function configuration({ type = 'bar', labels, series, stacked, horizontal, format }, colour) {
  const round = type === 'doughnut';
  const show = format ?? number;
  const datasets = series.map((each, index) => {
    const own = colour(each.colour ?? PALETTE[index % PALETTE.length]);
    return {
      label: each.label,
      data: [...each.data],
      backgroundColor: round ? PALETTE.map(colour) : own,
      borderColor: round ? colour('surface') : own,
      borderWidth: type === 'bar' ? 0 : 2,
      borderRadius: 3,
      maxBarThickness: 28,
      pointRadius: labels.length > 20 ? 0 : 2.5,
      cubicInterpolationMode: 'monotone',
    };
  });
  const ticks = { color: colour('muted'), maxRotation: 0, autoSkipPadding: horizontal ? 0 : 16 };
  const categories = { stacked, ticks, grid: { display: false }, border: { display: false } };
  const values = {
    ...categories,
    beginAtZero: true,
    grid: { color: colour('border') },
    ticks: {
      ...ticks,
      maxTicksLimit: 5,
      precision: format ? undefined : 0,
      callback: (value) => show(value),
    },
  };
  const axes = horizontal ? { x: values, y: categories } : { x: categories, y: values };
  const legend = {
    display: round || series.length > 1,
    position: 'bottom',
    labels: { color: colour('muted'), usePointStyle: true, boxWidth: 7, boxHeight: 7 },
  };
  const tooltip = { callbacks: { label: (item) => ` ${item.dataset.label}: ${show(item.raw)}` } };
  const options = {
    animation: false,
    maintainAspectRatio: false,
    cutout: '68%',
    indexAxis: horizontal ? 'y' : 'x',
    interaction: round ? {} : { mode: 'index', intersect: false, axis: horizontal ? 'y' : 'x' },
    scales: round ? {} : axes,
    plugins: { legend, tooltip },
  };
  return { type, data: { labels: [...labels], datasets }, options };
}

/** @param {ChartProps} props */
export function Chart(props) {
  const { label, labels, series, type, height = 220 } = props;
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [library, setLibrary] = useState(/** @type {any} */ (null));
  const dark = useDark();
  useEffect(() => void import('../vendor/chart.js').then(setLibrary), []);
  useEffect(() => {
    const element = canvas.current;
    if (!library || !element) return;
    library.Chart.defaults.font.family = getComputedStyle(element).fontFamily;
    const colour = (token) => resolveColour(element, token);
    const chart = new library.Chart(element, configuration(props, colour));
    return () => chart.destroy();
  }, [library, dark, JSON.stringify([type, labels, series])]);

  const inWords = series.map(
    (each) =>
      `${each.label}: ${labels.map((name, i) => `${name} ${each.data[i] ?? '–'}`).join(', ')}. `,
  );
  return html`<div class="chart" style=${{ height: `${height}px` }}>
    <canvas ref=${canvas} role="img" aria-label=${label}>${inWords}</canvas>
  </div>`;
}
