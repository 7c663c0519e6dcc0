// Reports: the dashboard, the ready queries and the views to export.

import { html, Input, navigate, Page, Tabs, useApi } from '../../lib/ui.js';
import { AgentFigures } from './dashboard/agent.js';
import { ContactFigures } from './dashboard/contacts.js';
import { Queries } from './dashboard/queries.js';
import { TicketFigures } from './dashboard/tickets.js';
import { Views } from './dashboard/views.js';

export const stylesheet = 'dashboard.css';

const PARTS = [
  { value: 'tickets', label: 'Tickets', View: TicketFigures, path: 'dashboard/tickets' },
  { value: 'agent', label: 'Assistant', View: AgentFigures, path: 'dashboard/agent' },
  { value: 'contacts', label: 'Reasons', View: ContactFigures, path: 'dashboard/contacts' },
  { value: 'export', label: 'Export', View: Views, path: 'reports' },
  { value: 'queries', label: 'SQL', View: Queries },
];

const PRESETS = [
  { value: '1', label: 'Today' },
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
  { value: '90', label: 'Last 90 days' },
  { value: '365', label: 'Last 365 days' },
  { value: '99999', label: 'All time' },
  { value: '', label: 'Choose dates' },
];

/** @typedef {{days?: string, from?: string, to?: string}} Period */

/** @param {number} back days @param {string} timeZone */
function shopDay(back, timeZone) {
  return new Date(Date.now() - back * 864e5).toLocaleDateString('sv', { timeZone });
}

/** @param {{period: Period, timeZone: string, onPeriod: (period: Period) => void}} props */
function PeriodPicker({ period, timeZone, onPeriod }) {
  const choose = (days) =>
    onPeriod(days ? { days } : { from: shopDay(29, timeZone), to: shopDay(0, timeZone) });
  const bound = (name, label) => html`<${Input} type="date" aria-label=${label}
    value=${period[name]} onValue=${(day) => day && onPeriod({ ...period, [name]: day })} />`;
  return html`<div class="row">
    <${Input} aria-label="Period" options=${PRESETS} value=${period.days ?? ''} onValue=${choose} />
    ${!period.days && html`<div class="row">${bound('from', 'From')}${bound('to', 'To')}</div>`}
  </div>`;
}

/** @param {import('../shell.js').ScreenProps} props */
export default function Dashboard({ path, query, shop, user }) {
  const part = PARTS.find(({ value }) => value === path[0]) ?? PARTS[0];
  const period = query.from ? { from: query.from, to: query.to } : { days: query.days ?? '30' };
  const resource = useApi(part.path && `api/staff/${part.path}`, { query: period });
  const show = (name, when) => navigate(`dashboard/${name}`, when, { replace: true });

  const subtitle = shop.time_zone && `In the shop's time zone, ${shop.time_zone}`;
  return html`<${Page} title="Reports" subtitle=${subtitle}>
    <div class="row spread">
      <${Tabs} label="Report" options=${PARTS} value=${part.value}
        onValue=${(name) => show(name, period)} />
      ${
        part.path &&
        html`<${PeriodPicker} period=${period} timeZone=${shop.time_zone}
          onPeriod=${(chosen) => show(part.value, chosen)} />`
      }
    </div>
    <div class="stack report" aria-busy=${resource.loading}>
      <${part.View} resource=${resource} period=${period} user=${user} />
    </div>
  <//>`;
}
