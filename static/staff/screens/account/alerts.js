// How soon a colleague is mailed about each kind of news.

import { Card, Field, html, Loaded, Notice, post, useAction, useApi } from '../../../lib/ui.js';

const KINDS = {
  chat: 'A customer asks for a person',
  request: 'A change to an unshipped order',
  urgent: 'An urgent ticket',
  connection: 'A broken connection',
  ticket: 'Any other ticket, reply or return',
  overdue: 'An overdue ticket',
};
const PACES = [
  { value: 'at_once', label: 'At once' },
  { value: 'digest', label: 'In an hourly digest' },
  { value: 'never', label: 'Never' },
];

export function Alerts() {
  const choices = useApi('api/staff/me/alerts');
  const [choose] = useAction(
    (kind, pace) => post('api/staff/me/alerts', { kind, pace }).finally(choices.reload),
    'Saved',
  );
  const unsent = html`<${Notice} tone="warning">None is sent until a mailbox is connected.<//>`;
  return html`<${Card} title="Alerts by mail"
    subtitle="Past ten of a kind in an hour, the rest wait for the digest.">
    <${Loaded} of=${choices}>${({ alerts, sends_mail }) => html`${!sends_mail && unsent}
      <div class="grid">
        ${Object.entries(KINDS).map(
          ([kind, label]) => html`<${Field} label=${label} options=${PACES} value=${alerts[kind]}
            onValue=${(pace) => choose(kind, pace)} />`,
        )}
      </div>`}
    <//>
  <//>`;
}
