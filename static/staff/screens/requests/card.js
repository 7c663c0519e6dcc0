// A customer's cancellation, new address or return, in the queue of approvals.

import {
  Badge,
  Button,
  Card,
  Facts,
  Field,
  format,
  href,
  html,
  post,
  Time,
  useAction,
  useState,
} from '../../../lib/ui.js';
import { STATUS_TONES } from '../stock/wording.js';

const TITLES = {
  cancel: 'Cancel order',
  address: 'New address for',
  return: 'Return from',
  exchange: 'Exchange from',
};
const NEXT_STEP = {
  cancel: 'Approving tells the customer. Cancel and refund the order in your shop’s platform too.',
  address: 'Approving tells the customer. Change the address in your shop’s platform too.',
  return:
    'Approving sends this note and the return instructions from Settings. It refunds nothing.',
};

/** @param {{proposal: any, onDone: () => unknown}} props */
export default function RequestCard({ proposal, onDone }) {
  const { id, status, detail } = proposal;
  const [note, setNote] = useState('');
  const [decide, busy] = useAction(
    (verb) => post(`api/staff/requests/${id}/${verb}`, { note }).then(onDone),
    'The customer has been told',
  );
  const pending = status === 'pending';
  const facts = [
    ['Customer', proposal.proposed_by],
    [
      'Order',
      html`<a href=${href(`orders/${detail.order_id}`)}>${detail.order}</a>, ${format.label(detail.status).toLowerCase()} when asked`,
    ],
    ['Items', detail.items?.map((item) => `${item.quantity} × ${item.name}`).join(', ')],
    ['New address', detail.address],
    ['They wrote', html`<span class="prewrap">${proposal.input}</span>`],
    ['Reason', detail.reason === proposal.input ? null : detail.reason],
    ['Your policy', detail.policy && html`<span class="prewrap">${detail.policy}</span>`],
    ['Decided by', proposal.decided_by],
    ['Note', proposal.note],
  ];
  const footer =
    pending &&
    html`<${Button} disabled=${busy} onClick=${() => decide('reject')}>Refuse<//>
      <${Button} kind="primary" icon="check" busy=${busy} onClick=${() => decide('approve')}>Approve<//>`;

  return html`<${Card} title="${TITLES[detail.is_exchange ? 'exchange' : detail.change]} ${detail.order}" footer=${footer}
    subtitle=${html`Asked in the chat · <${Time} value=${proposal.created_at} />`}
    actions=${html`<${Badge} tone=${STATUS_TONES[status]}>${format.label(status)}<//>`}>
    <${Facts} items=${facts} />
    ${pending && html`<${Field} label="Note to the customer (optional)" hint=${NEXT_STEP[detail.change]} value=${note} onValue=${setNote} />`}
  <//>`;
}
