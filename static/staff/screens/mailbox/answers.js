// Which kinds of mail the agent may answer without waiting for staff.

import { Card, html, post, Switch, useAction } from '../../../lib/ui.js';

const REASONS = [
  ['order_status', 'Where an order is', 'Only to the order’s own address, and not if it is late.'],
  ['product_question', 'Questions about products', 'From the catalogue.'],
  ['policy_question', 'Other questions', 'From your FAQ and pages.'],
];

export function Answers({ mailbox: { answered_reasons: chosen }, reload }) {
  const [choose] = useAction((reason, on) => {
    const reasons = [...chosen.filter((other) => other !== reason), ...(on ? [reason] : [])];
    return post('api/staff/mailbox/answers', { reasons }).then(reload);
  }, 'Saved');
  return html`<${Card} title="Answer at once"
    subtitle="The agent’s draft is sent unread, and only when it is sure. A reply to it always reaches you.">
    ${REASONS.map(
      ([reason, label, hint]) => html`<${Switch} ...${{ label, hint }}
        value=${chosen.includes(reason)} onValue=${(on) => choose(reason, on)} />`,
    )}
  <//>`;
}
