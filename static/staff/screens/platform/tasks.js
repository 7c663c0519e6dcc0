// What approvals owe the shop's platform: on its way there, or still to do by hand.

import {
  Badge,
  Button,
  Card,
  confirmDialog,
  href,
  html,
  Notice,
  post,
  Time,
  useAction,
  useApi,
} from '../../../lib/ui.js';

const BADGES = {
  sending: ['info', 'Sending'],
  todo: ['warning', 'To do'],
  done: ['success', 'Done'],
};

function question({ kind, title, is_told }, verb) {
  if (verb === 'done' && (kind === 'stock' || is_told)) return null;
  if (verb === 'done') {
    const text = `${title}. The customer will be told that this has been done.`;
    return { title: 'Have you done this in your shop?', text, action: 'Yes, tell the customer' };
  }
  const outcomes = {
    stock: 'The stock here goes back to your shop’s number.',
    refund: 'No money goes back, and the customer is not told.',
  };
  const outcome = outcomes[kind] ?? 'The customer is told that it could not be done.';
  return { title: 'Drop this task?', text: `${title}. ${outcome}`, action: 'Drop', danger: true };
}

/** @param {{task: any, user: {role: string}, onChange: () => unknown}} props */
export function Task({ task, user, onChange }) {
  const { id, kind, status, title, address, reason, order_id, product_id } = task;
  const [decide, busy] = useAction(async (verb) => {
    const doubt = verb !== 'retry' && question(task, verb);
    if (doubt && !(await confirmDialog(doubt))) return;
    await post(`api/staff/tasks/${id}/${verb}`).finally(onChange);
  });
  const isOwner = user.role === 'owner';
  const mayRetry = task.may_retry && (isOwner || !task.amount);
  const [tone, label] = BADGES[status];

  return html`<div class="platform-task stack tight">
    <div class="row">
      <div class="grow">
        <a href=${href(order_id ? `orders/${order_id}` : `stock/${product_id}`)}><strong>${title}</strong></a>
        ${kind === 'address' && address && html`<p class="prewrap">${address}</p>`}
        <p class="hint">Approved by ${task.asked_by} · <${Time} value=${task.created_at} /></p>
      </div>
      <${Badge} dot tone=${tone}>${label}<//>
    </div>
    ${task.has_shipped && status === 'todo' && html`<${Notice} tone="danger">It has shipped meanwhile. Stop the parcel, or tell the customer.<//>`}
    ${reason && html`<${Notice} tone="warning">${reason}${status === 'sending' && ' It will be tried again.'}<//>`}
    ${
      status === 'todo' &&
      (isOwner || kind !== 'stock') &&
      html`<div class="row end">
        <${Button} small kind="ghost" disabled=${busy} onClick=${() => decide('drop')}>Drop<//>
        ${mayRetry && html`<${Button} small icon="refresh-cw" disabled=${busy} onClick=${() => decide('retry')}>Try again<//>`}
        <${Button} small icon="check" disabled=${busy} onClick=${() => decide('done')}>I have done it<//>
      </div>`
    }
  </div>`;
}

/** Nothing while no task is open. @param {{user: {role: string}}} props */
export function OpenTasks({ user }) {
  const list = useApi('api/staff/tasks', { every: 4000 });
  const tasks = list.data?.tasks ?? [];
  if (tasks.length === 0) return null;
  return html`<${Card} flush title="Still to do in your shop"
    subtitle="A task goes by itself when your shop shows the change.">
    ${tasks.map((task) => html`<${Task} key=${task.id} task=${task} user=${user} onChange=${list.reload} />`)}
  <//>`;
}
