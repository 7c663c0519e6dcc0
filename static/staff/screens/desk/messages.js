// Messages as staff see them, the agent's with the steps behind them.

import { Markdown } from '../../../lib/markdown.js';
import { html, Icon, Time, url } from '../../../lib/ui.js';

const Plain = ({ text }) => html`<p class="prewrap" dir="auto">${text}</p>`;

/** The message that announces a file says whether it is a photo. */
function Attachment({ id, text }) {
  const address = url(`api/staff/attachments/${id}`);
  if (text.startsWith('File: ')) {
    return html`<a href=${address}><${Icon} name="paperclip" size=${14} /> ${text.slice(6)}</a>`;
  }
  return html`<a href=${address} target="_blank"><img src=${address} alt=${text} /></a>
    <${Plain} text=${text} />`;
}

/**
 * @param {{kind: string, author?: string, time: string, text: string, attachment?: number,
 *   helpful?: boolean, children?: any, below?: any}} props `kind` is customer, staff, note or
 *   assistant
 */
export function Bubble({ kind, author, time, text, attachment, helpful, children, below }) {
  const rating = html`<span class=${helpful ? 'text-success' : 'text-danger'}>
    <${Icon} name=${helpful ? 'thumbs-up' : 'thumbs-down'} size=${12} />
    ${helpful ? ' Helpful' : ' Not helpful'}
  </span>`;
  return html`<article class="desk-message from-${kind}">
    <header class="hint">
      ${kind === 'note' && html`<${Icon} name="lock" size=${12} />`}
      <strong class="truncate">${author}</strong>
      ${kind === 'note' && html`<span class="nowrap">Private note</span>`}
      <${Time} value=${time} />
      ${helpful != null && rating}
    </header>
    ${children}
    <div class="desk-bubble">
      <${attachment ? Attachment : kind === 'assistant' ? Markdown : Plain} id=${attachment} text=${text} />
    </div>
    ${below}
  </article>`;
}

function Step({ step: { thought, tool, input, output } }) {
  return html`<details class="desk-step">
    <summary><${Icon} name="wrench" size=${12} /><code>${tool}</code></summary>
    <dl>
      ${thought && html`<dt class="eyebrow">Thought</dt><dd class="prewrap">${thought}</dd>`}
      <dt class="eyebrow">Action</dt><dd><pre>${tool}(${JSON.stringify(input)})</pre></dd>
      <dt class="eyebrow">Observation</dt><dd class="prewrap">${output}</dd>
    </dl>
  </details>`;
}

const AUTHORS = { user: 'Customer', assistant: 'Agent' };

export function Transcript({ messages }) {
  return messages.map(({ id, role, author, content, timestamp, attachment_id, helpful, steps }) =>
    role === 'system'
      ? html`<p key=${id} class="desk-event">${content}</p>`
      : html`<${Bubble} key=${id} kind=${role === 'user' ? 'customer' : role} text=${content}
          author=${author ?? AUTHORS[role]} time=${timestamp} attachment=${attachment_id}
          helpful=${helpful}>
          ${steps?.map((step) => html`<${Step} step=${step} />`)}
        <//>`,
  );
}
