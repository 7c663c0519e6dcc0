// Where the customer types, attaches a photo or asks for a person.

import {
  Button,
  FileButton,
  format,
  html,
  useAction,
  useLayoutEffect,
  useState,
} from '../lib/ui.js';

const MAX_CHARACTERS = 8000;
const hasKeyboard = matchMedia('(pointer: fine)');

/** Focuses the box, unless that would raise a phone's keyboard over the answer. */
export function focusComposer() {
  if (hasKeyboard.matches) document.getElementById('message')?.focus();
}

export function Composer({ conversation, onSend }) {
  const { outgoing, desk } = conversation.state;
  const [text, setText] = useState('');
  const [attach, attaching] = useAction((image) => conversation.act('attachments', { image }));
  const [askForPerson, asking] = useAction(() => conversation.act('handoff').then(focusComposer));
  const excess = [...text].length - MAX_CHARACTERS;
  const canSend = text.trim() !== '' && excess <= 0 && !outgoing?.running;

  useLayoutEffect(() => {
    const box = /** @type {HTMLElement} */ (document.getElementById('message'));
    box.style.height = '';
    if (text) box.style.height = `${box.scrollHeight}px`;
  }, [text]);

  const submit = (event) => {
    event.preventDefault();
    if (!canSend) return;
    onSend(text.trim());
    setText('');
  };
  const onKeyDown = (event) => {
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) submit(event);
  };

  return html`<form class="composer" onSubmit=${submit}>
    <textarea id="message" rows="1" aria-label="Message" dir="auto" enterkeyhint="send"
      placeholder=${desk.handed_off ? 'Write to our team…' : 'Ask a question…'} value=${text}
      onInput=${(event) => setText(event.currentTarget.value)} onKeyDown=${onKeyDown} />
    ${
      excess > 0 &&
      html`<p class="hint text-danger" role="alert">
        This message is ${format.plural(excess, 'character')} too long.
      </p>`
    }
    <div class="row tight">
      <${FileButton} kind="ghost" small icon="paperclip" label="Attach a photo" busy=${attaching}
        accept="image/jpeg,image/png,image/webp,image/gif" disabled=${outgoing?.running}
        onFile=${attach} />
      ${
        !desk.handed_off &&
        html`<${Button} kind="ghost" small icon="headset" busy=${asking}
          disabled=${outgoing?.running} onClick=${askForPerson}>Talk to a person<//>`
      }
      <span class="grow" />
      <${Button} class="send" type="submit" kind="primary" icon="arrow-up" label="Send"
        disabled=${!canSend} />
    </div>
  </form>`;
}
