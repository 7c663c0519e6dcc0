// The dashboard's figures on why customers get in touch, and how many need nobody.

import { Card, Empty, format, html, Loaded, Stat, Table } from '../../../lib/ui.js';
import { countColumn, share, sum, TimeCard } from './series.js';

const OUTCOMES = [
  { key: 'confirmed', label: 'Confirmed solved', colour: 'success' },
  { key: 'abandoned', label: 'Left without saying', colour: 'muted' },
  { key: 'needed_staff', label: 'Needed staff', colour: 'brand-text' },
];

/** Of those that have ended. @param {any[]} rows @param {string} key */
function shareOf(rows, key) {
  const ended = OUTCOMES.reduce((total, outcome) => total + sum(rows, outcome.key), 0);
  return format.percent(share(sum(rows, key), ended));
}

const REASONS = [
  { title: 'Reason', cell: (row) => format.label(row.reason) },
  countColumn('Contacts', 'contacts'),
  countColumn('By mail', 'by_mail'),
  ...OUTCOMES.map(({ key, label }) => ({
    title: label,
    numeric: true,
    cell: (row) => shareOf([row], key),
  })),
];

function Figures({ figures }) {
  const { days, reasons } = figures;
  const outcome = ({ key, label }) => html`<${Stat} label=${label} value=${shareOf(days, key)}
    hint=${format.plural(sum(days, key), 'contact')} />`;
  return html`<div class="grid stats four">
      <${Stat} label="Contacts" value=${format.number(sum(days, 'contacts'))}
        hint="${format.number(sum(days, 'by_mail'))} by mail" />
      ${OUTCOMES.map(outcome)}
    </div>
    <${Card} flush title="Why customers got in touch">
      <${Table} columns=${REASONS} rows=${reasons}
        empty=${html`<${Empty} icon="messages-square" title="Nothing in this period" />`} />
    <//>
    <${TimeCard} title="Who settled it" figures=${figures} series=${OUTCOMES} stacked height=${260} />`;
}

/** @param {{resource: import('../../../lib/hooks.js').Resource}} props */
export function ContactFigures({ resource }) {
  return html`<${Loaded} of=${resource}>${(data) => html`<${Figures} figures=${data} />`}<//>`;
}
