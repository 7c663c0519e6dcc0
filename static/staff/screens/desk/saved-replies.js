// The team's saved replies: pick one, or keep the list.

import {
  api,
  Button,
  confirmDialog,
  Dialog,
  Empty,
  Field,
  html,
  Loaded,
  post,
  SearchBox,
  useAction,
  useApi,
  useForm,
  useState,
} from '../../../lib/ui.js';

const BLANKS = [
  'first_name',
  'name',
  'order',
  'tracking_link',
  'tracking_number',
  'ticket',
  'my_name',
  'shop',
];

/** The blanks that still stand in a text. @param {string} text */
export function blanksIn(text) {
  return [...new Set(text.match(new RegExp(`\\{\\s*(${BLANKS.join('|')})\\s*\\}`, 'gi')))];
}

function Editor({ reply, onDone }) {
  const { values, bind } = useForm({ id: reply.id, title: reply.title, body: reply.body });
  const [save, busy] = useAction(() => post('api/staff/saved-replies', values).then(onDone));
  const footer = html`<${Button} onClick=${onDone}>Cancel<//>
    <${Button} kind="primary" type="submit" busy=${busy}>Save<//>`;
  return html`<${Dialog} title="Saved reply" footer=${footer} onSubmit=${save} onClose=${onDone}>
    <${Field} label="Title" required maxlength="80" ...${bind('title')} />
    <${Field} label="Text" required rows="7" ...${bind('body')}
      hint="These are filled in for each customer: ${BLANKS.map((name) => `{${name}}`).join(', ')}." />
  <//>`;
}

export function SavedReplies({ draft, subject, onPick, onClose }) {
  const saved = useApi('api/staff/saved-replies', { query: { for: subject } });
  const textOf = (reply) => reply.text ?? reply.body;
  const [search, setSearch] = useState('');
  const [editing, setEditing] = useState(/** @type {object | null} */ (null));
  const [remove] = useAction(async ({ id, title }) => {
    if (!(await confirmDialog({ title: `Delete "${title}"?`, action: 'Delete', danger: true })))
      return;
    await api(`api/staff/saved-replies/${id}`, { method: 'DELETE' }).then(saved.reload);
  });
  if (editing) {
    const onDone = () => saved.reload().then(() => setEditing(null));
    return html`<${Editor} reply=${editing} onDone=${onDone} />`;
  }

  const matches = (saved.data?.replies ?? []).filter(({ title, body }) =>
    `${title} ${body}`.toLowerCase().includes(search.toLowerCase()),
  );
  const item = (reply) => html`<div key=${reply.id} class="saved-reply">
    <button type="button" class="grow" onClick=${() => onPick(textOf(reply))}>
      <strong>${reply.title}</strong><span class="hint truncate">${textOf(reply)}</span>
    </button>
    <${Button} small kind="ghost" icon="pencil" label="Edit" onClick=${() => setEditing(reply)} />
    <${Button} small kind="ghost" icon="trash" label="Delete" onClick=${() => remove(reply)} />
  </div>`;
  const empty = html`<${Empty} icon="zap" title="No saved replies">
    Keep the answers that you give again and again.
  <//>`;
  const footer = html`<${Button} icon="plus"
    onClick=${() => setEditing({ title: '', body: draft })}>
    New saved reply
  <//>`;
  const pickFirst = (event) => {
    if (event.key !== 'Enter' || matches.length === 0) return;
    event.preventDefault();
    onPick(textOf(matches[0]));
  };
  return html`<${Dialog} title="Saved replies" ...${{ footer, onClose }}>
    <${SearchBox} value=${search} onValue=${setSearch} onKeyDown=${pickFirst} />
    <${Loaded} of=${saved}>
      ${() => (matches.length ? html`<div>${matches.map(item)}</div>` : empty)}
    <//>
  <//>`;
}
