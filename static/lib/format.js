// Numbers, money and times in the reader's locale. A missing value is a dash.

const MISSING = '–';

/** @typedef {number | string | null | undefined} Amount */
/** @typedef {string | number | Date | null | undefined} Moment */

/** @param {Amount} value @param {number} [digits] most decimals */
export function number(value, digits = 2) {
  if (value == null) return MISSING;
  return Number(value).toLocaleString(undefined, { maximumFractionDigits: digits });
}

/** @param {Amount} value @param {string | null | undefined} currency */
export function money(value, currency) {
  if (value == null || !currency) return number(value);
  return Number(value).toLocaleString(undefined, { style: 'currency', currency });
}

/** @param {Amount} ratio from 0 to 1 */
export function percent(ratio) {
  return ratio == null ? MISSING : Number(ratio).toLocaleString(undefined, { style: 'percent' });
}

/** @param {number} count @param {string} one @param {string} [many] */
export function plural(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** "out_for_delivery" as "Out for delivery". @param {string | null | undefined} code */
export function label(code) {
  return code ? code[0].toUpperCase() + code.slice(1).replaceAll('_', ' ') : MISSING;
}

/** @param {Moment} moment @param {Intl.DateTimeFormatOptions} style */
function formatMoment(moment, style) {
  if (moment == null) return MISSING;
  // A bare date would be read as midnight UTC, which is the day before in the Americas.
  const isDay = typeof moment === 'string' && moment.length === 10;
  return new Date(isDay ? `${moment}T00:00` : moment).toLocaleString(undefined, style);
}

/** @param {Moment} moment */
export const date = (moment) => formatMoment(moment, { dateStyle: 'medium' });

/** @param {Moment} moment */
export const time = (moment) => formatMoment(moment, { timeStyle: 'short' });

/** @param {Moment} moment */
export const dateTime = (moment) =>
  formatMoment(moment, { dateStyle: 'medium', timeStyle: 'short' });

/** "3 ms", "12 s", "5 min", "2.5 h" or "3 d". @param {Amount} seconds */
export function duration(seconds) {
  if (seconds == null) return MISSING;
  const value = Number(seconds);
  if (value < 1) return `${number(value * 1000, value < 0.01 ? 1 : 0)} ms`;
  if (value < 60) return `${number(value, 1)} s`;
  if (value < 3600) return `${number(value / 60, 0)} min`;
  if (value < 172800) return `${number(value / 3600, 1)} h`;
  return `${number(value / 86400, 0)} d`;
}

/** "5 min. ago" or "in 2 hr."; the date when over a month away. @param {Moment} moment */
export function ago(moment) {
  if (moment == null) return MISSING;
  const minutes = Math.round((new Date(moment).getTime() - Date.now()) / 60000);
  const distance = Math.abs(minutes);
  const words = new Intl.RelativeTimeFormat(undefined, { style: 'short', numeric: 'auto' });
  if (distance === 0) return words.format(0, 'second');
  if (distance < 60) return words.format(minutes, 'minute');
  if (distance < 1440) return words.format(Math.round(minutes / 60), 'hour');
  if (distance < 43200) return words.format(Math.round(minutes / 1440), 'day');
  return date(moment);
}
