// The box that staff write in. A draft outlives a look at another ticket, and a failed send.

import { Button, classes, html, useAction, useEffect, useRef, useState } from '../../../lib/ui.js';
import { SavedReplies } from './saved-replies.js';

const drafts = new Map();

/**
 * `actions` are the send buttons, as {label, send(text)}; the last is the default. Enter sends if
 * `quick`, else Ctrl+Enter does. A slash in the empty box opens the saved replies.
 * @param {Record<string, any>} props
 */
export function Composer({ id, label, placeholder, isNote, quick, header, actions, onType }) {
  const [, redraw] = useState('');
  const [picking, setPicking] = useState(false);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void (quick && box.current?.focus()), []);
  const draft = () => drafts.get(id) ?? '';
  const setDraft = (value) => {
    drafts.set(id, value);
    redraw(value);
  };

  const [send, busy] = useAction(async (action) => {
    const sent = draft();
    await action.send(sent.trim());
    // Whatever was typed in the meantime stays.
    if (draft().startsWith(sent)) setDraft(draft().slice(sent.length));
  });
  const ready = draft().trim() !== '' && !busy;
  const onKeyDown = (event) => {
    const sends = event.ctrlKey || event.metaKey || (quick && !event.shiftKey);
    if (event.key === '/' && draft() === '') setPicking(true);
    else if (event.key !== 'Enter' || !sends || event.isComposing) return;
    else if (ready) send(actions.at(-1));
    event.preventDefault();
  };
  const onInput = ({ currentTarget }) => {
    setDraft(currentTarget.value);
    onType?.();
  };
  const onClose = () => setPicking(false);
  const onPick = (body) => {
    setDraft(draft() ? `${draft()}\n\n${body}` : body);
    onClose();
    setTimeout(() => box.current?.focus());
  };

  return html`<div class=${classes('desk-composer', isNote && 'is-note')}>
    ${header}
    <textarea ref=${box} aria-label=${label} placeholder=${placeholder} rows="2" value=${draft()}
      onInput=${onInput} onKeyDown=${onKeyDown} />
    <div class="row">
      <${Button} small kind="ghost" icon="zap" label="Saved replies (/)"
        onClick=${() => setPicking(true)} />
      <span class="grow" />
      ${actions.map(
        (action) => html`<${Button} small kind=${action === actions.at(-1) ? 'primary' : undefined}
          disabled=${!ready} onClick=${() => send(action)}>${action.label}<//>`,
      )}
    </div>
    ${picking && html`<${SavedReplies} draft=${draft()} ...${{ onPick, onClose }} />`}
  </div>`;
}
