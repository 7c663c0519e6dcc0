// Sums and charts of the dashboard. Quiet days are filled in; many are joined into weeks or months.

import { Card, Chart, Empty, format, html } from '../../../lib/ui.js';

const DAY_MS = 864e5;

/** @type {{name: string, upTo: number, start: (day: Date) => number, style: object}[]} */
const GRAINS = [
  { name: 'day', upTo: 92, start: (day) => +day, style: { day: 'numeric' } },
  {
    name: 'week',
    upTo: 366,
    start: (day) => +day - ((day.getUTCDay() + 6) % 7) * DAY_MS,
    style: { day: 'numeric' },
  },
  { name: 'month', upTo: Infinity, start: (day) => day.setUTCDate(1), style: { year: 'numeric' } },
];

/** @param {Record<string, any>[]} rows @param {string} key */
export const sum = (rows, key) => rows.reduce((total, row) => total + (row[key] ?? 0), 0);

/** @param {number} part @param {number} whole */
export const share = (part, whole) => (whole ? part / whole : null);

/** A table's column of numbers. @param {string} title @param {string} key */
export function countColumn(title, key) {
  return { title, numeric: true, cell: (row) => format.number(row[key]) };
}

/** @param {{from: string, to: string, days: any[]}} figures with at least one day */
function columnsOf({ from, to, days }) {
  let [first, last] = [from, to].map(Date.parse);
  // A long period is drawn only where it has history.
  if (last - first > 366 * DAY_MS) [first, last] = [days[0].day, days.at(-1).day].map(Date.parse);

  const grain = GRAINS.find(({ upTo }) => last - first < upTo * DAY_MS) ?? GRAINS[0];
  const columns = new Map();
  for (let day = first; day <= last; day += DAY_MS) columns.set(grain.start(new Date(day)), []);
  for (const row of days) columns.get(grain.start(new Date(row.day))).push(row);

  const words = new Intl.DateTimeFormat([], { month: 'short', timeZone: 'UTC', ...grain.style });
  const labels = [...columns.keys()].map((start) => words.format(start));
  return { grain: grain.name, labels, rows: [...columns.values()] };
}

/** A card with a chart, or with `empty` if every value is zero. @param {Record<string, any>} props */
export function ChartCard({ title, subtitle, empty = 'Nothing in this period', ...chart }) {
  const hasValues = chart.series.some(({ data }) => data.some(Boolean));
  return html`<${Card} title=${title} subtitle=${subtitle}>
    ${
      hasValues
        ? html`<${Chart} label=${title} ...${chart} />`
        : html`<${Empty} icon="chart-column" title=${empty} />`
    }
  <//>`;
}

/** A ChartCard of `figures.days`; each series names its `key`. @param {Record<string, any>} props */
export function TimeCard({ figures, series, ...card }) {
  if (figures.days.length === 0) return html`<${ChartCard} series=${[]} ...${card} />`;
  const { grain, labels, rows } = columnsOf(figures);
  const filled = series.map((each) => ({ ...each, data: rows.map((days) => sum(days, each.key)) }));
  return html`<${ChartCard} subtitle="By ${grain}" labels=${labels} series=${filled} ...${card} />`;
}
