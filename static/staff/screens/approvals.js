// The queue of everything that waits for the owner's word.

import {
  Badge,
  Button,
  Card,
  Empty,
  format,
  href,
  html,
  Icon,
  Loaded,
  navigate,
  Page,
  Pager,
  post,
  Tabs,
  Time,
  useAction,
  useApi,
} from '../../lib/ui.js';
import { Lazy } from '../lazy.js';
import { OpenTasks } from './platform/tasks.js';
import { unsavedEdits } from './stock/edits.js';
import { Proposal } from './stock/proposal.js';
import {
  changeOf,
  costChangeOf,
  hasRows,
  iconOf,
  isDoubtful,
  statusOf,
  titleOf,
} from './stock/wording.js';

export const stylesheet = ['stock/stock.css', 'platform/platform.css'];

// Kinds with a card of their own, which gets {proposal, user, onDone}.
const CARDS = { order_change: 'screens/requests/card.js' };
const ROWS_SHOWN = 4;
const VIEWS = [
  { value: '', label: 'Waiting' },
  { value: 'decided', label: 'Decided' },
];

function Summary({ proposal, user, onDone }) {
  const { id, rows, warnings, revision, status } = proposal;
  const [approve, busy] = useAction(
    () => post(`api/staff/proposals/${id}/approve`, { revision }).finally(onDone),
    'Approved',
  );
  const isPending = status === 'pending';
  // One tap may approve only what the card shows in full, and it shows no doubt about a match.
  const isPlain =
    isPending &&
    user.role === 'owner' &&
    warnings.length === 0 &&
    !rows.some(isDoubtful) &&
    !unsavedEdits(proposal) &&
    rows.length <= ROWS_SHOWN;
  const footer = html`<${Button} href=${href(`approvals/${id}`)}>${isPending ? 'Review' : 'Details'}<//>
    ${isPlain && html`<${Button} kind="primary" icon="check" busy=${busy} onClick=${approve}>Approve<//>`}`;
  const badge = isPending
    ? warnings.length > 0 &&
      html`<${Badge} tone="warning" icon="triangle-alert">${format.plural(warnings.length, 'warning')}<//>`
    : html`<${Badge} dot tone=${statusOf(proposal).tone}>${statusOf(proposal).label}<//>`;

  return html`<${Card} class="proposal-summary" footer=${footer} actions=${badge}
    title=${html`<${Icon} name=${iconOf(proposal)} /> ${titleOf(proposal)}`}
    subtitle=${html`${format.label(proposal.source)} · ${proposal.proposed_by} · <${Time} value=${proposal.created_at} />`}>
    <ul>
      ${rows.slice(0, ROWS_SHOWN).map(
        (row) =>
          html`<li><span>${row.product ?? row.new_product ?? row.description}
              ${isPending && costChangeOf(row) && html`<span class="hint">${costChangeOf(row)}</span>`}</span><strong>${changeOf(row)}</strong></li>`,
      )}
      ${rows.length > ROWS_SHOWN && html`<li class="hint">and ${rows.length - ROWS_SHOWN} more</li>`}
    </ul>
  <//>`;
}

function OwnCard({ proposal, user, onDone }) {
  const file = CARDS[proposal.kind];
  return file
    ? html`<${Lazy} file=${file} props=${{ proposal, user, onDone }} />`
    : html`<${Summary} proposal=${proposal} user=${user} onDone=${onDone} />`;
}

function Detail({ id, user }) {
  const one = useApi(`api/staff/proposals/${id}`);
  return html`<${Page} title="Proposal ${id}" back=${href('approvals')} narrow=${one.data?.kind !== 'bill'}>
    <${Loaded} of=${one}>${(proposal) =>
      hasRows(proposal)
        ? html`<${Proposal} proposal=${proposal} user=${user} onChange=${one.reload} />`
        : html`<${OwnCard} proposal=${proposal} user=${user} onDone=${one.reload} />`}<//>
  <//>`;
}

function Queue({ user, query: { status = '', before } }) {
  const list = useApi('api/staff/proposals', { query: { status, before }, every: 8000 });
  const empty = html`<${Card}><${Empty} icon="clipboard-check" title=${status ? 'Nothing decided yet' : 'Nothing is waiting'}
    action=${html`<${Button} icon="warehouse" href=${href('stockroom')}>Open the stockroom<//>`}>
    Stock changes, bills, reorders and customers’ requests come here for approval.
  <//><//>`;

  return html`<${Page} narrow title="Approvals"
    actions=${html`<${Tabs} label="Status" options=${VIEWS} value=${status} onValue=${(value) => navigate('approvals', { status: value })} />`}>
    ${!status && !before && html`<${OpenTasks} user=${user} />`}
    <${Loaded} of=${list}>${({ proposals, next }) => html`
      ${proposals.length === 0 && empty}
      ${proposals.map((proposal) => html`<${OwnCard} key=${proposal.id} proposal=${proposal} user=${user} onDone=${list.reload} />`)}
      <${Pager} onPrevious=${before && (() => history.back())} onNext=${next && (() => navigate('approvals', { status, before: next }))} />`}<//>
  <//>`;
}

export default function Approvals({ user, path, query }) {
  return path[0]
    ? html`<${Detail} key=${path[0]} id=${Number(path[0])} user=${user} />`
    : html`<${Queue} user=${user} query=${query} />`;
}
