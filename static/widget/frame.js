// The chat inside the widget. The loader on the shop's page keeps the conversation's secret.

import { Chat, NewConversation } from '../chat/chat.js';
import { focusComposer } from '../chat/composer.js';
import { Conversation, useConversation } from '../chat/conversation.js';
import { WithShop } from '../chat/shop.js';
import { Button, html, render, useEffect, useWindowEvent } from '../lib/ui.js';

/** @typedef {(message: {type: string, [more: string]: any}) => void} TellLoader */

/** @param {{conversation: Conversation, shop: any, focus: boolean, tell: TellLoader}} props */
function Widget({ conversation, shop, focus, tell }) {
  const { messages, desk, loaded } = useConversation(conversation);
  const reply = messages.findLast(({ role }) => role !== 'user')?.id;
  const awaits = Boolean(desk.handed_off || desk.tickets?.some(({ status }) => status === 'open'));
  const close = () => tell({ type: 'close' });

  useEffect(() => void (focus && focusComposer()), [focus]);
  useEffect(() => void (loaded && tell({ type: 'news', reply, awaits })), [loaded, reply, awaits]);
  useWindowEvent('keydown', ({ key }) => {
    if (key === 'Escape' && !document.querySelector('dialog[open]')) close();
  });

  return html`<div class="widget">
    <header class="top-bar">
      <div class="grow">
        <h1><span class="truncate">${shop.name}</span></h1>
        <p class="hint">${desk.handed_off ? 'Our team' : 'AI assistant'}</p>
      </div>
      <${NewConversation} kind="ghost" conversation=${conversation} />
      <${Button} kind="ghost" icon="x" label="Close the chat" onClick=${close} />
    </header>
    <main><${Chat} ...${{ conversation, shop }} /></main>
  </div>`;
}

/** @type {Conversation | undefined} */
let conversation;
/** @type {string | undefined} */
let keptSession;

// The server lets only listed sites frame this page, so the parent is one of them.
addEventListener('message', ({ source, origin, data: { session, identity, focus } }) => {
  if (source !== parent) return;
  /** @type {TellLoader} */
  const tell = (message) => parent.postMessage(message, origin);
  const secret = { read: () => keptSession, write: (id) => tell({ type: 'session', session: id }) };
  const isNews = session !== keptSession;
  keptSession = session;
  if (isNews) conversation?.sync();
  conversation ??= new Conversation(secret, identity);
  render(
    html`<${WithShop}>
      ${(shop) => html`<${Widget} ...${{ conversation, shop, focus, tell }} />`}
    <//>`,
    /** @type {HTMLElement} */ (document.getElementById('app')),
  );
});
parent.postMessage({ type: 'ready' }, '*');
