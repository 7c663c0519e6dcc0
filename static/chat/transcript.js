// The messages of a conversation, and the turn under way.

import { Markdown } from '../lib/markdown.js';
import { Avatar, Button, format, html, Notice, url, useAction } from '../lib/ui.js';
import { Answer } from './cards.js';
import { findStored } from './conversation.js';

const ACTIVITIES = {
  search_faq: 'Searching our help pages',
  check_order_status: 'Looking up the order',
  get_product_info: 'Checking the catalogue',
  create_ticket: 'Opening a ticket',
  escalate_to_human: 'Asking for a person',
};

/** The message that announces a file says whether it is a photo. */
function Attachment({ text, file }) {
  const isPhoto = !text.startsWith('File: ');
  return html`<a href=${url(file.url)} target="_blank" rel="noreferrer">
    ${isPhoto ? html`<img src=${url(file.url)} alt=${text} />` : text}
  </a>`;
}

function CustomerMessage({ text, file }) {
  const picture = file && html`<${Attachment} ...${{ text, file }} />`;
  return html`<article class="message user">
    <span class="visually-hidden">You: </span>
    ${picture || html`<p class="bubble prewrap" dir="auto">${text}</p>`}
  </article>`;
}

function Rating({ conversation, message }) {
  const given = conversation.state.desk.ratings?.[message.id];
  const [rate] = useAction((helpful) =>
    conversation.act('ratings/answer', { message_id: message.id, helpful }),
  );
  return html`<span class="rating">
    <${Button} kind="ghost" small icon="thumbs-up" label="Helpful" aria-pressed=${given === true}
      onClick=${() => rate(true)} />
    <${Button} kind="ghost" small icon="thumbs-down" label="Not helpful"
      aria-pressed=${given === false} onClick=${() => rate(false)} />
  </span>`;
}

function Message({ conversation, message }) {
  const { id, role, author, content, cards, timestamp } = message;
  if (role === 'system') return html`<p class="message system prewrap">${content}</p>`;
  const file = conversation.state.desk.attachments?.find((each) => each.message_id === id);
  if (role === 'user') return html`<${CustomerMessage} text=${content} file=${file} />`;
  const words = file ? html`<${Attachment} text=${content} file=${file} />` : content;
  const name = role === 'staff' ? (author ?? 'Our team') : undefined;
  return html`<article class="message ${role}">
    <${Avatar} name=${name} icon="sparkles" />
    <div class="bubble" dir="auto">
      ${name ? html`<p class="prewrap">${words}</p>` : html`<${Answer} text=${content} cards=${cards} />`}
    </div>
    <footer>
      <span>${name ?? 'AI assistant'} · <time dateTime=${timestamp}
        title=${format.dateTime(timestamp)}>${format.time(timestamp)}</time></span>
      ${!name && html`<${Rating} ...${{ conversation, message }} />`}
    </footer>
  </article>`;
}

/** Hidden from screen readers, which are read the whole answer once it is stored. */
function Draft({ answer = '', tool = '' }) {
  const typing = html`<span class="typing"><i /><i /><i />${ACTIVITIES[tool]}</span>`;
  return html`<div class="message draft" aria-hidden="true">
    <${Avatar} icon="sparkles" />
    <div class="bubble" dir="auto">${answer ? html`<${Markdown} text=${answer} />` : typing}</div>
  </div>`;
}

function OutgoingTurn({ conversation }) {
  const { outgoing, messages, desk, pending } = conversation.state;
  const { body, answer, running, tool, delay, error } = outgoing;
  const isStored = findStored(messages, outgoing);
  const isAnswering = answer || (running ? !delay && !desk.handed_off : pending);
  const retry = html`<${Button} small onClick=${() => conversation.retry(outgoing)}>Try again<//>`;
  return html`${!isStored && html`<${CustomerMessage} text=${body.message} />`}
    ${isAnswering && html`<${Draft} answer=${answer} tool=${tool} />`}
    ${delay && html`<${Notice} tone="warning" icon="refresh-cw">${delay}<//>`}
    ${error && !pending && html`<${Notice} tone="danger" action=${retry}>${error.message}<//>`}`;
}

function Unsent({ conversation, message }) {
  const retry = html`<${Button} small disabled=${conversation.state.outgoing?.running}
    onClick=${() => conversation.retry(message)}>Send again<//>`;
  return html`<${CustomerMessage} text=${message.body.message} />
    <${Notice} tone="danger" action=${retry}>This message was not sent.<//>`;
}

/** @param {{conversation: import('./conversation.js').Conversation}} props */
export function Transcript({ conversation }) {
  const { messages, outgoing, unsent, pending } = conversation.state;
  return html`<div class="transcript" role="log" aria-label="Conversation">
    ${messages
      .filter((message) => message.content)
      .map((message) => html`<${Message} key=${message.id} ...${{ conversation, message }} />`)}
    ${unsent.map((message) => html`<${Unsent} ...${{ conversation, message }} />`)}
    ${outgoing && html`<${OutgoingTurn} conversation=${conversation} />`}
    ${pending && !outgoing && html`<${Draft} />`}
  </div>`;
}
