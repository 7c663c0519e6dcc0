// Says so when the search is not at its best, and otherwise shows nothing.

import { format, html, Notice, useApi } from '../../../lib/ui.js';

const POLL_MS = 3000;

export function SearchStatus() {
  const { data } = useApi('api/staff/knowledge/status', { every: POLL_MS });
  if (!data) return null;
  const { no_encoder, units, unencoded, is_running } = data;
  const done = units - unencoded;
  const progress = html`<${Notice} icon="refresh-cw">
    <div class="stack">
      <span>Reading your texts for their meaning: ${format.number(done)} of${' '}
        ${format.number(units)} sentences. The rest are found by their words meanwhile.</span>
      <progress aria-label="Sentences read" max=${units} value=${done} />
    </div>
  <//>`;
  const stopped = html`<${Notice} tone="warning">
    The jobs process is not running, so changes may not reach the agent. Run${' '}
    <code>shopdesk doctor</code> on the server.
  <//>`;
  const parts = no_encoder
    ?.split('`')
    .map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));
  return html`${parts && html`<${Notice} tone="warning">${parts}<//>`}
    ${is_running ? unencoded > 0 && progress : stopped}`;
}
