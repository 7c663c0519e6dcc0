// The chat itself, shared by the page and the widget.

import {
  Button,
  confirmDialog,
  html,
  Icon,
  Loading,
  Notice,
  useAction,
  useEffect,
  useLayoutEffect,
  useRef,
} from '../lib/ui.js';
import { Composer, focusComposer } from './composer.js';
import { Queue, Solved, Tickets } from './follow-up.js';
import { Transcript } from './transcript.js';

/** Keeps a pane at its end as it grows, unless the reader has scrolled up. */
function useFollowEnd() {
  const pane = useRef(/** @type {any} */ (null));
  const reader = useRef({ follows: true, top: 0 }).current;
  useEffect(() => {
    const element = pane.current;
    const observer = new ResizeObserver(() => {
      if (reader.follows) element.scrollTop = element.scrollHeight;
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);
  const onScroll = () => {
    const { scrollTop, scrollHeight, clientHeight } = pane.current;
    const atEnd = scrollHeight - scrollTop - clientHeight < 40;
    reader.follows = atEnd || (reader.follows && scrollTop >= reader.top);
    reader.top = scrollTop;
  };
  return { pane, reader, onScroll };
}

function Welcome({ shop, onSend }) {
  return html`<div class="welcome">
    <span class="brand-mark"><${Icon} name="sparkles" size=${24} /></span>
    <h2>How can we help?</h2>
    <p class="muted">
      I am the AI assistant of ${shop.name}. Ask me about an order, a product or a return.
    </p>
    <div class="suggestions" role="group" aria-label="Suggested questions">
      ${shop.suggestions.map(
        (text) => html`<button type="button" onClick=${() => onSend(text)}>
          <span class="grow">${text}</span><${Icon} name="arrow-right" />
        </button>`,
      )}
    </div>
  </div>`;
}

export function NewConversation({ conversation, ...rest }) {
  const [reset, busy] = useAction(async () => {
    const question = {
      title: 'Start a new conversation?',
      text: 'This ends your chat with our team.',
      action: 'Start anew',
    };
    if (conversation.state.desk.handed_off && !(await confirmDialog(question))) return;
    await conversation.reset();
    focusComposer();
  });
  return html`<${Button} icon="square-pen" label="New conversation" busy=${busy} onClick=${reset}
    disabled=${conversation.state.outgoing?.running} ...${rest} />`;
}

/**
 * @param {{conversation: import('./conversation.js').Conversation, shop: any, model?: string}} props
 */
export function Chat({ conversation, shop, model }) {
  const { messages, outgoing, desk, loaded, offline } = conversation.state;
  const { pane, reader, onScroll } = useFollowEnd();
  const isEmpty = messages.length === 0 && !outgoing;
  const isShown = loaded || outgoing?.running || (outgoing && offline);
  useLayoutEffect(() => {
    reader.follows = !isEmpty;
  }, [isEmpty]);

  const onSend = (text) => {
    reader.follows = true;
    conversation.send(text, model);
    focusComposer();
  };

  return html`<div class="chat">
    <div class="chat-pane" ref=${pane} onScroll=${onScroll}>
      <div class="chat-column">
        ${isEmpty && loaded && html`<${Welcome} ...${{ shop, onSend }} />`}
        ${isShown ? html`<${Transcript} conversation=${conversation} />` : html`<${Loading} />`}
        <${Solved} conversation=${conversation} />
        <${Tickets} conversation=${conversation} />
      </div>
    </div>
    <div class="chat-foot">
      ${offline && !outgoing && html`<${Notice} tone="warning">Connection lost. Reconnecting…<//>`}
      ${desk.handed_off && desk.escalation && html`<${Queue} conversation=${conversation} />`}
      <${Composer} ...${{ conversation, onSend }} />
      <p class="hint">
        ${desk.handed_off ? 'The AI assistant is paused.' : 'You are chatting with an AI assistant.'}
      </p>
    </div>
  </div>`;
}
