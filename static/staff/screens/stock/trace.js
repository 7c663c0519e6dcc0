// The agent's steps.

import { html } from '../../../lib/ui.js';

/** @param {{lines?: string[]}} props each "Label: text" */
export function Trace({ lines }) {
  if (!lines?.length) return null;
  const steps = lines.map((line) => line.split(/: (.*)/s));
  return html`<details class="card stock-trace">
    <summary>How the agent worked it out</summary>
    <dl>${steps.map(
      ([label, text]) => html`<dt class="eyebrow">${label}</dt>
      <dd class=${label === 'Action' ? 'mono' : ''}>${text}</dd>`,
    )}</dl>
  </details>`;
}
