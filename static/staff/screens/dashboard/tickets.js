// The dashboard's figures on tickets.

import { Card, Empty, format, html, Loaded, Stat, Table } from '../../../lib/ui.js';
import { ChartCard, countColumn, share, sum, TimeCard } from './series.js';

const VOLUME = [
  { key: 'opened', label: 'Opened' },
  { key: 'resolved', label: 'Resolved', colour: 'success' },
];

const TEAM = [
  { title: 'Assignee', cell: (row) => row.assignee ?? 'Nobody' },
  countColumn('Tickets', 'tickets'),
  countColumn('Resolved', 'resolved'),
  countColumn('Late', 'sla_breaches'),
  countColumn('Rating', 'mean_rating'),
];

function Percentiles({ label, seconds }) {
  return html`<${Stat} label=${label} value=${format.duration(seconds?.[0])}
    hint=${seconds && `90% within ${format.duration(seconds[1])}`} />`;
}

function Headlines({ figures }) {
  const { days, backlog, ratings } = figures;
  const [opened, late] = [sum(days, 'opened'), sum(days, 'sla_breaches')];
  const rated = sum(ratings, 'tickets');
  const stars = ratings.reduce((total, row) => total + row.rating * row.tickets, 0);
  return html`<div class="grid stats">
    <${Stat} label="Tickets opened" value=${format.number(opened)}
      hint="${format.number(sum(days, 'resolved'))} resolved" />
    <${Stat} label="Unresolved now" value=${format.number(sum(backlog, 'tickets'))}
      hint="${format.number(sum(backlog, 'overdue'))} overdue" />
    <${Percentiles} label="Median first reply" seconds=${figures.first_response_seconds} />
    <${Percentiles} label="Median resolution" seconds=${figures.resolution_seconds} />
    <${Stat} label="Late first replies" value=${format.percent(share(late, opened))}
      hint=${format.plural(late, 'ticket')} />
    <${Stat} label="Rating out of 5" value=${format.number(share(stars, rated), 1)}
      hint=${format.plural(rated, 'rating')} />
  </div>`;
}

function Figures({ figures }) {
  const { backlog, products, ratings, assignees } = figures;
  const waiting = [
    { label: 'Waiting for staff', data: backlog.map((row) => row.open) },
    { label: 'Waiting for the customer', data: backlog.map((row) => row.pending), colour: 'muted' },
  ];
  const scores = [5, 4, 3, 2, 1];
  const given = scores.map((score) => ratings.find((row) => row.rating === score)?.tickets ?? 0);
  return html`<${Headlines} figures=${figures} />
    <${TimeCard} title="Tickets" figures=${figures} series=${VOLUME} height=${260} />
    <div class="grid wide">
      <${ChartCard} title="Backlog by age" subtitle="Now, whatever the period" stacked
        empty="Every ticket is resolved" labels=${backlog.map((row) => row.age)} series=${waiting} />
      <${ChartCard} title="Tickets by product" subtitle="Those with the most" horizontal
        labels=${products.map((row) => row.product)}
        series=${[{ label: 'Tickets', data: products.map((row) => row.tickets) }]} />
    </div>
    <div class="grid wide">
      <${Card} flush title="Workload" subtitle="Of the tickets opened in the period">
        <${Table} columns=${TEAM} rows=${assignees}
          empty=${html`<${Empty} icon="users" title="Nothing in this period" />`} />
      <//>
      <${ChartCard} title="Ratings" subtitle="Of the tickets opened in the period" horizontal
        labels=${scores.map((score) => format.plural(score, 'star'))}
        series=${[{ label: 'Tickets', data: given }]} />
    </div>`;
}

/** @param {{resource: import('../../../lib/hooks.js').Resource}} props */
export function TicketFigures({ resource }) {
  return html`<${Loaded} of=${resource}>${(data) => html`<${Figures} figures=${data} />`}<//>`;
}
