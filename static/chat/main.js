// The chat page. Where the shop shows traces, a panel stands on each side of the chat.

import {
  Badge,
  Button,
  classes,
  html,
  Icon,
  post,
  recall,
  recallInTab,
  remember,
  rememberInTab,
  render,
  Tabs,
  ThemeButton,
  toast,
  url,
  useApi,
  useEffect,
  useState,
} from '../lib/ui.js';
import { Chat, NewConversation } from './chat.js';
import { focusComposer } from './composer.js';
import { Conversation, useConversation } from './conversation.js';
import { WithShop } from './shop.js';
import { StatusPanel } from './status-panel.js';
import { TracePanel } from './trace-panel.js';

const VIEWS = [
  { value: 'chat', label: 'Chat' },
  { value: 'status', label: 'Status' },
  { value: 'trace', label: 'Trace' },
];

function Header({ conversation, shop, model }) {
  const assistant = model === 'builtin' ? 'AI assistant · built-in planner' : 'AI assistant';
  return html`<header class="top-bar">
    <span class="brand-mark"><${Icon} name="message-circle" size=${18} /></span>
    <div class="grow">
      <h1><span class="truncate">${shop.name}</span>
        ${shop.is_demo && html`<${Badge} tone="brand">Demo shop<//>`}</h1>
      <p class="hint truncate">${assistant}</p>
    </div>
    ${shop.is_demo && html`<${Button} kind="ghost" class="wide-only" href=${url('staff')}>Staff console<//>`}
    <${ThemeButton} />
    <${NewConversation} conversation=${conversation}>
      <span class="wide-only">New conversation</span>
    <//>
  </header>`;
}

function ChatPage({ conversation, shop }) {
  const state = useConversation(conversation);
  const models = useApi('api/models').data ?? [];
  const [picked, setPicked] = useState(recall('model'));
  const [view, setView] = useState('chat');
  useEffect(focusComposer, []);

  const traces = shop.shows_traces;
  const model = ((traces && models.find(({ id }) => id === picked)) || models[0])?.id;
  const onModel = (id) => {
    remember('model', id);
    setPicked(id);
  };

  return html`<div class=${classes('chat-page', traces && 'with-panels')} data-view=${view}>
    <${Header} ...${{ conversation, shop, model }} />
    ${
      traces &&
      html`<${Tabs} label="View" options=${VIEWS} value=${view} onValue=${setView} />
        <aside class="panel status-panel" aria-label="Model and status">
          <${StatusPanel} ...${{ state, models, model, onModel }} />
        </aside>`
    }
    <main><${Chat} ...${{ conversation, shop, model }} /></main>
    ${
      traces &&
      html`<aside class="panel trace-panel" aria-label="Trace" tabindex="0">
        <${TracePanel} state=${state} />
      </aside>`
    }
  </div>`;
}

const resumeKey = () => new URLSearchParams(location.hash.slice(1)).get('resume');

/** What a mailed link opens stays in its tab, so that the browser's own conversation is not lost. */
const secret = {
  read: () => recallInTab('session') ?? recall('session'),
  write: (id) => id === recallInTab('session') || remember('session', id),
};

async function followLink() {
  const key = resumeKey();
  if (!key) return;
  history.replaceState(null, '', location.pathname);
  try {
    const { session_id } = await post('api/resume', {
      key,
      session_id: secret.read() ?? undefined,
    });
    (recall('session') ? rememberInTab : remember)('session', session_id);
  } catch (error) {
    toast(error.message, 'danger');
  }
}

addEventListener('hashchange', () => resumeKey() && location.reload());

await followLink();
const conversation = new Conversation(secret);
render(
  html`<${WithShop}>${(shop) => html`<${ChatPage} ...${{ conversation, shop }} />`}<//>`,
  /** @type {HTMLElement} */ (document.getElementById('app')),
);
