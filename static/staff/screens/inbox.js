// Tickets. The view, the filters and the page are in the address, so each can be linked to.

import {
  Avatar,
  Badge,
  Button,
  Empty,
  href,
  html,
  Input,
  Loaded,
  Notice,
  navigate,
  Pager,
  SearchBox,
  Tabs,
  Time,
  useApi,
  useDebounced,
  useState,
  useWindowEvent,
} from '../../lib/ui.js';
import { Panes, Row } from './desk/panes.js';
import { Selection } from './desk/selection.js';
import { Ticket } from './desk/ticket.js';
import { Due, headline, PRIORITIES, Priority, Status } from './desk/ticket-badges.js';
import { NewTicket } from './desk/triage.js';

export const stylesheet = 'desk/desk.css';

const VIEWS = {
  open: { label: 'Open', filter: { status: 'open', snoozed: false }, sort: 'due' },
  overdue: { label: 'Overdue', filter: { overdue: true }, sort: 'due' },
  pending: { label: 'Waiting for customer', filter: { status: 'pending', snoozed: false } },
  snoozed: { label: 'Snoozed', filter: { snoozed: true } },
  resolved: { label: 'Resolved', filter: { status: 'resolved' } },
  closed: { label: 'Closed', filter: { status: 'closed' } },
  all: { label: 'All tickets', filter: {} },
};
const SORTS = [
  { value: 'due', label: 'Due soonest' },
  { value: 'newest', label: 'Newest first' },
  { value: 'oldest', label: 'Oldest first' },
];

function Filters({ query, view, sort, counts, refine, onNew }) {
  const [more, setMore] = useState(Boolean(query.priority));
  const shown = (count) => (count >= 1000 ? '999+' : count);
  const views = Object.entries(VIEWS).map(([value, { label }]) => ({
    value,
    label: counts[value] ? `${label} (${shown(counts[value])})` : label,
  }));
  const whose = [
    { value: '', label: 'Everyone' },
    { value: 'me', label: 'Mine', count: view === 'open' && shown(counts.mine) },
    { value: 'none', label: 'Unassigned', count: view === 'open' && shown(counts.unassigned) },
  ];
  const overdue = html`<a class="badge tone-danger" href=${href('inbox', { view: 'overdue' })}>
    ${shown(counts.overdue)} overdue
  </a>`;
  const extra = html`<div class="desk-filter-row">
    <${Input} aria-label="Show priority" value=${query.priority}
      options=${[{ value: '', label: 'Any priority' }, ...PRIORITIES]}
      onValue=${(priority) => refine({ priority })} />
    <${Input} aria-label="Order" options=${SORTS} value=${query.q ? 'newest' : sort}
      disabled=${Boolean(query.q)} onValue=${(sort) => refine({ sort })} />
  </div>`;
  const tag = html`<${Button} small icon="x" onClick=${() => refine({ tag: '' })}>
    Tag: ${query.tag}
  <//>`;

  return html`<header class="desk-filters">
    <div class="desk-filter-row">
      <h1>Inbox</h1>${counts.overdue > 0 && overdue}
      <${Input} class="desk-view" aria-label="View" options=${views} value=${view}
        onValue=${(view) => refine({ view, sort: '' })} />
    </div>
    <div class="desk-filter-row">
      <${SearchBox} id="ticket-search" label="Search tickets" maxlength="200" value=${query.q}
        onValue=${(q) => refine({ q })} />
      <${Button} icon="funnel" label="More filters" aria-pressed=${more}
        onClick=${() => setMore(!more)} />
      <${Button} icon="square-pen" label="New ticket" onClick=${onNew} />
    </div>
    ${more && extra}${query.tag && tag}
    <${Tabs} label="Assigned to" options=${whose} value=${query.assignee ?? ''}
      onValue=${(assignee) => refine({ assignee })} />
  </header>`;
}

function TicketRow({ ticket, view, chosen, onToggle, ...rest }) {
  const assignee =
    ticket.assignee &&
    html`<span class="desk-assignee" role="img" title="Assigned to ${ticket.assignee}">
      <${Avatar} name=${ticket.assignee} />
    </span>`;
  const row = html`<${Row} ...${rest} who=${ticket.email ?? ticket.id} text=${headline(ticket)}
    when=${html`${assignee}<${Time} value=${ticket.created_at} />`}>
    ${view === 'all' && html`<${Status} ticket=${ticket} />`}
    ${ticket.priority !== 'medium' && html`<${Priority} ticket=${ticket} />`}
    <${Due} ticket=${ticket} />
    ${ticket.tags.slice(0, 2).map((tag) => html`<${Badge} icon="tag">${tag}<//>`)}
  <//>`;
  return html`<div class="desk-choosable">
    <label><input type="checkbox" aria-label="Select ${ticket.id}" checked=${chosen}
      onChange=${onToggle} /></label>
    ${row}
  </div>`;
}

/** J and K move through the list, and a slash goes to the search box. */
function useShortcuts(tickets, id, open) {
  useWindowEvent('keydown', (event) => {
    if (event.target.closest('input:not([type=checkbox]), textarea, select, dialog')) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { j: 1, k: -1 }[event.key];
    const next = step && tickets[tickets.findIndex((ticket) => ticket.id === id) + step];
    if (next) open(next.id);
    if (event.key === '/') {
      event.preventDefault();
      document.getElementById('ticket-search')?.focus();
    }
  });
}

export default function Inbox({ path: [id], query }) {
  // A search looks everywhere, unless a view was chosen.
  const usual = query.q ? 'all' : 'open';
  const view = Object.hasOwn(VIEWS, query.view) ? query.view : usual;
  const sort = query.sort ?? VIEWS[view].sort ?? 'newest';
  const pages = query.pages?.split(',') ?? [];
  const { assignee, priority, tag } = query;
  const q = useDebounced(query.q, 150);
  const list = useApi('api/staff/tickets', {
    query: { ...VIEWS[view].filter, assignee, priority, tag, sort, q, after: pages.at(-1) },
    every: 4000,
  });
  const pulse = useApi('api/staff/pulse', { every: 8000 });
  const team = useApi('api/staff/team').data?.members ?? [];
  const [chosenIds, onChoose] = useState(/** @type {string[]} */ ([]));
  const [starting, setStarting] = useState(false);
  const listed = list.data?.tickets ?? [];
  // Only what is on the screen can be acted on.
  const chosen = listed.filter((ticket) => chosenIds.includes(ticket.id));
  const toggle = (one) => () =>
    onChoose(
      chosenIds.includes(one) ? chosenIds.filter((other) => other !== one) : [...chosenIds, one],
    );
  const onChange = () => Promise.all([list.reload(), pulse.reload()]);

  const refine = (change) =>
    navigate(id ? `inbox/${id}` : 'inbox', { ...query, pages: '', ...change }, { replace: true });
  const turnTo = (cursors) => () => refine({ pages: cursors.join(',') });
  useShortcuts(listed, id, (to) => navigate(`inbox/${to}`, query));

  const empty =
    q || assignee || priority || tag
      ? html`<${Empty} icon="search" title="No tickets match">Try fewer words or filters.<//>`
      : html`<${Empty} icon="circle-check" title="Nothing here">You are all caught up.<//>`;
  const rows = ({ tickets, next }) => html`${tickets.length === 0 && empty}
    ${tickets.map(
      (ticket) => html`<${TicketRow} key=${ticket.id} ...${{ ticket, view }}
        chosen=${chosenIds.includes(ticket.id)} onToggle=${toggle(ticket.id)}
        current=${ticket.id === id} href=${href(`inbox/${ticket.id}`, query)} />`,
    )}
    <${Pager} onPrevious=${pages.length > 0 && turnTo(pages.slice(0, -1))}
      onNext=${next && turnTo([...pages, next])}>Page ${pages.length + 1}<//>`;
  const listPane = html`<${Filters} ...${{ query, view, sort, refine }}
      counts=${pulse.data?.counts ?? {}} onNew=${() => setStarting(true)} />
    ${pulse.data?.broken.map(
      ({ title, link }) => html`<div class="desk-aside">
        <${Notice} tone="danger"><a href=${link.slice(link.indexOf('#'))}>${title}</a><//>
      </div>`,
    )}
    <nav class="desk-rows" aria-label="Tickets" key=${query.pages}>
      <${Loaded} of=${list}>${rows}<//>
    </nav>
    <a class="desk-aside hint" href=${href('set-aside')}>Automatic mail that was set aside</a>
    ${chosen.length > 0 && html`<${Selection} ...${{ chosen, listed, team, onChoose, onChange }} />`}
    ${starting && html`<${NewTicket} onChange=${onChange} onClose=${() => setStarting(false)} />`}`;
  const nothing = html`<section class="desk-main">
    <${Empty} title="Choose a ticket">J and K move through the list, and / searches.<//>
  </section>`;
  const ticket = html`<${Ticket} key=${id} id=${id} team=${team} back=${href('inbox', query)}
    onChange=${onChange} />`;
  return html`<${Panes} list=${listPane} selected=${id}>${id ? ticket : nothing}<//>`;
}
