// The box that staff write in. A draft outlives a look at another ticket, a reload and a failed send.

import { Button, classes, html, useAction, useEffect, useRef, useState } from '../../../lib/ui.js';
import { keepDraft, readDraft } from '../../drafts.js';
import { blanksIn, SavedReplies } from './saved-replies.js';

/**
 * `actions` are the send buttons, as {label, send(text)}; the last is the default. Enter sends if
 * `quick`, else Ctrl+Enter does. A slash in the empty box opens the saved replies. These are
 * filled in for the ticket or chat that `id` names; `forSeveral` leaves that to the server.
 * A `suggestion` fills the box, unless the colleague has typed in it; its `credit` stands below.
 * @param {Record<string, any>} props
 */
export function Composer(props) {
  const { id, label, placeholder, isNote, quick, forSeveral, header, actions, onType } = props;
  const [, redraw] = useState('');
  const [picking, setPicking] = useState(false);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void (quick && box.current?.focus()), []);
  const draft = () => readDraft(id);
  const setDraft = (value) => {
    keepDraft(id, value);
    redraw(value);
  };

  const { suggestion, credit, tools, isHeld, children } = props;
  useEffect(() => {
    const earlier = readDraft(`suggested:${id}`);
    if (suggestion === undefined || suggestion === earlier) return;
    if (draft() === '' || draft() === earlier) setDraft(suggestion);
    keepDraft(`suggested:${id}`, suggestion);
  }, [id, suggestion]);

  const [send, busy] = useAction(async (action) => {
    const sent = draft();
    await action.send(sent.trim());
    // Whatever was typed in the meantime stays.
    if (draft().startsWith(sent)) setDraft(draft().slice(sent.length));
  });
  const blanks = isNote || forSeveral ? [] : blanksIn(draft());
  const ready = draft().trim() !== '' && blanks.length === 0 && !busy && !isHeld;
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
    ${blanks.length > 0 && html`<p class="hint text-danger" role="alert">Fill in ${blanks.join(', ')} before you send this.</p>`}
    ${draft() && credit}${children}
    <div class="row">
      <${Button} small kind="ghost" icon="zap" label="Saved replies (/)"
        onClick=${() => setPicking(true)} />
      ${tools}
      ${
        suggestion &&
        !draft().includes(suggestion) &&
        html`<${Button} small kind="ghost" icon="sparkles" label="Insert the agent’s draft"
          onClick=${() => onPick(suggestion)} />`
      }
      <span class="grow" />
      ${actions.map(
        (action) => html`<${Button} small kind=${action === actions.at(-1) ? 'primary' : undefined}
          disabled=${!ready} onClick=${() => send(action)}>${action.label}<//>`,
      )}
    </div>
    ${
      picking &&
      html`<${SavedReplies} draft=${draft()} subject=${forSeveral ? undefined : id}
      ...${{ onPick, onClose }} />`
    }
  </div>`;
}
