// What the built-in planner makes of a message, in a conversation that leaves no trace.

import { Markdown } from '../../../lib/markdown.js';
import { Badge, Card, html, Loaded, post, useEffect, useState } from '../../../lib/ui.js';

const EFFECTS = {
  ticket: 'Would open a ticket',
  escalation: 'Would ask for a person',
  unanswered: 'Would be listed under Unanswered',
};

/** Asks again whenever `entries` change. @param {string} message @param {object[]} entries */
export function usePreview(message, entries) {
  const [outcome, setOutcome] = useState(/** @type {Record<string, any>} */ ({}));
  const [round, setRound] = useState(0);
  useEffect(() => {
    let isWanted = true;
    post('api/staff/knowledge/preview', { message }).then(
      (data) => isWanted && setOutcome({ data }),
      (error) => isWanted && setOutcome({ error }),
    );
    return () => {
      isWanted = false;
    };
  }, [message, entries, round]);
  return { data: outcome.data, error: outcome.error, reload: () => setRound(round + 1) };
}

function Source({ kind, title, url }) {
  const label = { entry: 'Entry', page: 'Page', product: 'Product' }[kind];
  const link = html`<a href=${url} target="_blank" rel="noopener noreferrer">${title}</a>`;
  return html`<li><span class="hint">${label}</span> ${/^https?:/i.test(url) ? link : title}</li>`;
}

export function Preview({ of }) {
  const show = ({ answer, sources, effects }) => html`<${Card} class="preview">
    <div class="row">
      <h2 class="grow">The agent's answer</h2>
      ${effects.map((effect) => html`<${Badge} tone="warning">${EFFECTS[effect]}<//>`)}
    </div>
    <div class="preview-answer"><${Markdown} text=${answer} /></div>
    ${
      sources.length > 0 &&
      html`<ul class="wordings" aria-label="Sources">
        ${sources.map((source) => html`<${Source} ...${source} />`)}
      </ul>`
    }
    <p class="hint">
      A trial by the built-in planner: nothing was stored, opened or sent. A language model would
      word it otherwise.
    </p>
  <//>`;
  return html`<${Loaded} of=${of}>${show}<//>`;
}
