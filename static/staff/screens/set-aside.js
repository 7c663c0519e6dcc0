// Mail that opened no ticket, because no person seemed to have written it.

import {
  Button,
  Card,
  Empty,
  href,
  html,
  Loaded,
  navigate,
  Page,
  post,
  Table,
  Time,
  url,
  useAction,
  useApi,
} from '../../lib/ui.js';

export const stylesheet = 'outbox.css';

export default function SetAside() {
  const list = useApi('api/staff/mails/set-aside', { every: 10000 });
  const [open] = useAction(async (id) => {
    navigate(`inbox/${(await post(`api/staff/mails/${id}/ticket`)).ticket}`);
  });
  const mail = ({ id, subject, from, automatic, text }) => html`<div class="outbox-text">
    <a href=${url(`api/staff/mails/${id}/original`)} target="_blank">${subject || 'No subject'}</a>
    <p class="hint">${from ?? 'No sender'} · ${automatic}</p>
    <p class="muted">${text}</p>
  </div>`;
  const columns = [
    { title: 'Mail', cell: mail },
    {
      title: 'Received',
      cell: (row) => html`<span class="nowrap"><${Time} value=${row.received_at} /></span>`,
    },
    {
      title: '',
      cell: (row) => html`<${Button} small onClick=${() => open(row.id)}>Make a ticket<//>`,
    },
  ];
  const empty = html`<${Empty} icon="mail" title="Nothing was set aside" />`;
  return html`<${Page} title="Set aside" back=${href('inbox')}
    subtitle="Automatic replies, newsletters and reports open no ticket. They are kept for 30 days.">
    <${Card} flush>
      <${Loaded} of=${list}>
        ${({ mails }) => html`<${Table} rows=${mails} ...${{ columns, empty }} />`}
      <//>
    <//>
  <//>`;
}
