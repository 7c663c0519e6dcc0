// The dashboard's figures on the assistant.

import { Card, Empty, format, html, Loaded, Stat, Table } from '../../../lib/ui.js';
import { ChartCard, countColumn, share, sum, TimeCard } from './series.js';

const OUTCOMES = [
  { key: 'confirmed', label: 'Confirmed solved', colour: 'success' },
  { key: 'left', label: 'Left without saying', colour: 'muted' },
  { key: 'ticket', label: 'Became a ticket', colour: 'brand-text' },
  { key: 'escalated', label: 'Asked for a person', colour: 'warning' },
  { key: 'active', label: 'Still chatting', colour: 'series-4' },
];

const MODELS = [
  { title: 'Model', cell: (row) => (row.model === 'builtin' ? 'Built-in planner' : row.model) },
  countColumn('Answers', 'turns'),
  countColumn('As a fallback', 'fallbacks'),
  countColumn('Stopped by the fact check', 'fact_catches'),
  countColumn('Tokens', 'tokens'),
  {
    title: 'Mean time',
    numeric: true,
    cell: (row) => format.duration(row.mean_latency_ms && row.mean_latency_ms / 1000),
  },
];

const compact = new Intl.NumberFormat([], { notation: 'compact' }).format;

function Headlines({ figures: { days, models, escalations, answer_ratings: ratings } }) {
  const chats = OUTCOMES.reduce((total, { key }) => total + sum(days, key), 0);
  const outcome = ({ key, label }) => html`<${Stat} label=${label}
    value=${format.percent(share(sum(days, key), chats))}
    hint=${format.plural(sum(days, key), 'conversation')} />`;
  const { asked, claimed, median_wait_seconds: wait } = escalations;
  return html`<div class="grid stats">
    <${Stat} label="Conversations" value=${format.number(chats)}
      hint=${format.plural(sum(models, 'turns'), 'answer')} />
    ${OUTCOMES.slice(0, 3).map(outcome)}
    <${Stat} label="Median wait for staff" value=${format.duration(wait)}
      hint="${format.number(claimed)} of ${format.number(asked)} taken" />
    <${Stat} label="Rated helpful" value=${format.percent(share(ratings.helpful, ratings.given))}
      hint=${format.plural(ratings.given, 'rating')} />
  </div>`;
}

function Figures({ figures }) {
  const { tools, models } = figures;
  const calls = [
    { label: 'Succeeded', data: tools.map((row) => row.calls - row.failures) },
    { label: 'Refused', data: tools.map((row) => row.failures), colour: 'danger' },
  ];
  return html`<${Headlines} figures=${figures} />
    <${TimeCard} title="How conversations ended" figures=${figures} series=${OUTCOMES} stacked
      height=${260} />
    <${Card} flush title="Who answered">
      <${Table} columns=${MODELS} rows=${models}
        empty=${html`<${Empty} icon="bot" title="Nothing in this period" />`} />
    <//>
    <div class="grid wide">
      <${TimeCard} title="Tokens" figures=${figures} series=${[{ key: 'tokens', label: 'Tokens' }]}
        format=${compact} empty="No tokens were used" />
      <${ChartCard} title="Tool calls" subtitle="In the period" horizontal stacked
        labels=${tools.map((row) => row.tool)} series=${calls} />
    </div>`;
}

/** @param {{resource: import('../../../lib/hooks.js').Resource}} props */
export function AgentFigures({ resource }) {
  return html`<${Loaded} of=${resource}>${(data) => html`<${Figures} figures=${data} />`}<//>`;
}
