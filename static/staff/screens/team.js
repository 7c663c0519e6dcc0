// Colleagues, API tokens and the audit log.

import {
  Avatar,
  Badge,
  Button,
  Card,
  CopyBox,
  confirmDialog,
  Dialog,
  Empty,
  Field,
  format,
  html,
  Input,
  Loaded,
  navigate,
  Page,
  Pager,
  post,
  Table,
  Tabs,
  Time,
  url,
  useAction,
  useApi,
  useForm,
  useState,
} from '../../lib/ui.js';

const ROLES = [
  { value: 'staff', label: 'Staff' },
  { value: 'owner', label: 'Owner' },
];
const VIEWS = [
  { value: '', label: 'People' },
  { value: 'tokens', label: 'API tokens' },
  { value: 'audit', label: 'Audit log' },
];

const linkSecret = (name, token) => ({
  title: `Sign-in link for ${name}`,
  about: 'Pass it on privately. It works once, within 24 hours, and lets them choose a password.',
  text: `${url('staff')}#/link/${token}`,
});

const tokenSecret = (name, token) => ({
  title: `Token for ${name}`,
  about: 'Copy it now: it is not shown again. Send it as "Authorization: Bearer TOKEN".',
  text: token,
});

function AddDialog({ isToken, onAdded, onClose }) {
  const { values, bind } = useForm({ name: '', email: '', role: 'staff' });
  const [add, busy] = useAction(async () => {
    const { token } = await post(isToken ? 'api/staff/tokens' : 'api/staff/team', values);
    onAdded((isToken ? tokenSecret : linkSecret)(values.name, token));
  });
  const footer = html`<${Button} onClick=${onClose}>Cancel<//>
    <${Button} kind="primary" type="submit" busy=${busy}>${isToken ? 'Create' : 'Add'}<//>`;
  return html`<${Dialog} title=${isToken ? 'New API token' : 'Add a colleague'} onSubmit=${add}
    ...${{ footer, onClose }}>
    <${Field} label="Name" required maxlength="80" ...${bind('name')} />
    ${!isToken && html`<${Field} label="E-mail" type="email" required ...${bind('email')} />`}
    <${Field} label="Role" options=${ROLES} ...${bind('role')}
      hint="Staff answer customers. Owners also approve stock and manage the shop." />
  <//>`;
}

function Standing({ member }) {
  if (!member.is_active) return html`<${Badge}>Deactivated<//>`;
  if (member.online) return html`<${Badge} tone="success" dot>Online<//>`;
  if (member.seen_at) return html`<span class="muted"><${Time} value=${member.seen_at} /></span>`;
  return html`<span class="muted">Never</span>`;
}

function Members({ members, user, onChange, onSecret }) {
  const [change] = useAction(
    (member, body) => post(`api/staff/team/${member.id}`, body).finally(onChange),
    'Saved',
  );
  const [newLink] = useAction(async ({ id, name }) => {
    onSecret(linkSecret(name, (await post(`api/staff/team/${id}/link`)).token));
  });
  const switchOff = async (member, action) => {
    const text = 'Access ends at once. Past replies keep their name.';
    if (await confirmDialog({ title: `${action} ${member.name}?`, text, action, danger: true })) {
      change(member, { is_active: false });
    }
  };

  const who = (member) => html`<div class="row">
    <${Avatar} icon="key-round" name=${member.is_program ? undefined : member.name} />
    <div><strong>${member.name}</strong><p class="hint">${member.email}</p></div>
  </div>`;
  const role = (member) => html`<${Input} aria-label="Role of ${member.name}" options=${ROLES}
    value=${member.role} disabled=${member.id === user.id || !member.is_active}
    onValue=${(role) => change(member, { role })} />`;
  const actions = (member) => {
    const off = member.is_program ? 'Revoke' : 'Deactivate';
    if (member.id === user.id) return html`<${Badge} tone="brand">You<//>`;
    if (!member.is_active) {
      return html`<${Button} small
        onClick=${() => change(member, { is_active: true })}>Restore<//>`;
    }
    return html`<div class="row end">
      ${!member.is_program && html`<${Button} small onClick=${() => newLink(member)}>New link<//>`}
      <${Button} small kind="ghost" onClick=${() => switchOff(member, off)}>${off}<//>
    </div>`;
  };
  const empty = html`<${Empty} icon="key-round" title="No API tokens">
    A token lets a script use the staff API.
  <//>`;
  return html`<${Table} rows=${members} empty=${empty} columns=${[
    { title: 'Name', cell: who },
    { title: 'Role', cell: role },
    { title: 'Last seen', cell: (member) => html`<${Standing} member=${member} />` },
    { title: 'Access', numeric: true, cell: actions },
  ]} />`;
}

const describe = (detail) =>
  Object.entries(detail)
    .filter(([, value]) => value !== null)
    .map(([key, value]) => `${key}: ${typeof value === 'object' ? JSON.stringify(value) : value}`)
    .join(' · ');

const AUDIT_COLUMNS = [
  { title: 'Action', cell: ({ action }) => format.label(action.replaceAll('.', ' ')) },
  { title: 'By', key: 'staff' },
  {
    title: 'Details',
    cell: ({ detail }) => html`<span class="hint prewrap">${describe(detail)}</span>`,
  },
  { title: 'When', numeric: true, cell: (entry) => format.dateTime(entry.created_at) },
];

function AuditLog() {
  const [cursors, setCursors] = useState(/** @type {number[]} */ ([]));
  const log = useApi('api/staff/audit', { query: { after: cursors.at(-1) } });
  return html`<${Loaded} of=${log}>${({ entries, next }) => html`
    <${Table} rows=${entries} columns=${AUDIT_COLUMNS} />
    <${Pager} onPrevious=${cursors.length > 0 && (() => setCursors(cursors.slice(0, -1)))}
      onNext=${next && (() => setCursors([...cursors, next]))} />`}
  <//>`;
}

export default function Team({ user, path: [view = ''] }) {
  const team = useApi('api/staff/team');
  const [adding, setAdding] = useState(false);
  const [secret, onSecret] = useState(/** @type {Record<string, string> | null} */ (null));
  const isToken = view === 'tokens';
  const onAdded = (made) => {
    setAdding(false);
    onSecret(made);
    team.reload();
  };

  const add = html`<${Button} kind="primary" icon="plus" onClick=${() => setAdding(true)}>
    ${isToken ? 'New token' : 'Add a colleague'}
  <//>`;
  const list = ({ members }) => html`<${Members} user=${user} onChange=${team.reload}
    onSecret=${onSecret} members=${members.filter((member) => member.is_program === isToken)} />`;
  const shown = () => html`<${Dialog} title=${secret?.title} onClose=${() => onSecret(null)}>
    <p class="muted">${secret?.about}</p><${CopyBox} text=${secret?.text} />
  <//>`;

  return html`<${Page} title="Team" subtitle="Who may use the desk, and what they did."
    actions=${view !== 'audit' && add}>
    <${Tabs} label="Team" options=${VIEWS} value=${view}
      onValue=${(to) => navigate(`team/${to}`)} />
    <${Card} flush>
      ${view === 'audit' ? html`<${AuditLog} />` : html`<${Loaded} of=${team}>${list}<//>`}
    <//>
    ${adding && html`<${AddDialog} ...${{ isToken, onAdded }} onClose=${() => setAdding(false)} />`}
    ${secret && shown()}
  <//>`;
}
