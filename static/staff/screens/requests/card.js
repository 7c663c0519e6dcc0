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
  toast,
  useAction,
  useApi,
  useState,
} from '../../../lib/ui.js';
import { Plan } from '../platform/plan.js';
import { STATUS_TONES } from '../stock/wording.js';

const TITLES = {
  cancel: 'Cancel order',
  address: 'New address for',
  return: 'Return from',
  exchange: 'Exchange from',
};

/** @param {{proposal: any, user: {role: string}, onDone: () => unknown}} props */
export default function RequestCard({ proposal, user, onDone }) {
  const { id, status, detail } = proposal;
  const [note, setNote] = useState('');
  const [edited, setAddress] = useState(
    /** @type {Record<string, string> | undefined} */ (undefined),
  );
  const pending = status === 'pending';
  const { data: plan, reload } = useApi(pending && `api/staff/requests/${id}/plan`);
  const address = plan?.carries_out ? (edited ?? plan.address) : undefined;
  const isOwner = user.role === 'owner';
  const [decide, busy] = useAction(async (verb) => {
    const seen = verb === 'approve' && { address, refund: plan.moves_money ? plan.refund : 0 };
    await post(`api/staff/requests/${id}/${verb}`, { note, ...seen }).finally(reload);
    toast(
      seen && plan.carries_out ? `On its way to ${plan.platform}` : 'The customer has been told',
    );
    await onDone();
  });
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
      <${Button} kind="primary" icon="check" busy=${busy} onClick=${() => decide('approve')}
        disabled=${!plan || (plan.moves_money && !isOwner)}>
        ${plan?.moves_money ? `Approve and refund ${format.money(plan.refund, plan.currency)}` : 'Approve'}
      <//>`;

  return html`<${Card} title="${TITLES[detail.is_exchange ? 'exchange' : detail.change]} ${detail.order}" footer=${footer}
    subtitle=${html`Asked in the chat · <${Time} value=${proposal.created_at} />`}
    actions=${html`<${Badge} tone=${STATUS_TONES[status]}>${format.label(status)}<//>`}>
    <${Facts} items=${facts} />
    ${pending && plan && html`<${Plan} change=${detail.change} onAddress=${setAddress} ...${{ plan, isOwner, address }} />`}
    ${pending && html`<${Field} label="Note to the customer (optional)" value=${note} onValue=${setNote} />`}
  <//>`;
}
