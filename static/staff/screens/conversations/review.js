// Under an answer: its sources, what the fact check stopped, and the way to fix it.

import {
  Badge,
  Button,
  Dialog,
  format,
  href,
  html,
  Icon,
  Notice,
  useState,
} from '../../../lib/ui.js';

const SOURCES = {
  faq: {
    icon: 'book-open',
    fix: 'Correct the entry',
    link: ({ id }) => href('knowledge', { entry: id }),
  },
  page: {
    icon: 'file-text',
    fix: 'Reload or leave out the page',
    link: () => href('knowledge/pages'),
  },
  product: { icon: 'tag', fix: 'Correct the product', link: ({ id }) => href(`products/${id}`) },
  order: { icon: 'shopping-bag', fix: 'Correct the order', link: ({ id }) => href(`orders/${id}`) },
};

function Choice({ icon, link, title, hint }) {
  return html`<a class="review-choice" href=${link}>
    <${Icon} name=${icon} />
    <span class="grow"><strong>${title}</strong><span class="hint truncate">${hint}</span></span>
    <${Icon} name="chevron-right" />
  </a>`;
}

function Fix({ review: { question, unanswered_id, sources }, onClose }) {
  const write = href('knowledge', { question: question.slice(0, 500), answers: unanswered_id });
  return html`<${Dialog} title="Fix this answer" onClose=${onClose}>
    <div class="stack tight">
      <${Choice} icon="plus" link=${write} title="Write the right answer" hint=${question} />
      ${sources.map((source) => {
        const { icon, fix, link } = SOURCES[source.kind];
        return html`<${Choice} icon=${icon} link=${link(source)} title=${fix} hint=${source.title} />`;
      })}
    </div>
  <//>`;
}

function Stopped({ caught: { kind, text, answer } }) {
  return html`<${Notice} tone="warning" icon="shield-check">
    The fact check stopped “${text}” (${format.label(kind).toLowerCase()}). The customer did not see it.
    ${answer && html`<details><summary>The draft</summary><p class="prewrap">${answer}</p></details>`}
  <//>`;
}

export function Review({ review }) {
  const [fixing, setFixing] = useState(false);
  const source = (each) => html`<a class="badge tone-neutral" href=${SOURCES[each.kind].link(each)}>
    <${Icon} name=${SOURCES[each.kind].icon} size=${12} /><span class="truncate">${each.title}</span>
  </a>`;
  return html`<div class="review">
    ${review.stopped.map((caught) => html`<${Stopped} caught=${caught} />`)}
    ${review.doubted.map((sentence) => html`<${Notice}>Worth checking, as little of it is in the sources: “${sentence}”<//>`)}
    ${review.comment && html`<p class="hint">The customer wrote: “${review.comment}”</p>`}
    <div class="row tight end">
      ${review.is_unsure && html`<${Badge} tone="warning">Unsure<//>`}${review.sources.map(source)}
      <${Button} small kind="ghost" icon="pencil" onClick=${() => setFixing(true)}>Fix this answer<//>
    </div>
    ${fixing && html`<${Fix} review=${review} onClose=${() => setFixing(false)} />`}
  </div>`;
}
