// The right panel of a shop that shows traces: the agent's steps, its tool calls and two charts.

import { Chart, classes, format, html, Icon } from '../lib/ui.js';
import { latency } from './status-panel.js';

const IDLE_STEPS = ['router', 'agent', 'tool_executor', 'responder'].map((node_name) => ({
  node_name,
  status: 'idle',
}));

const took = (ms) => (ms !== null && ms < 0.1 ? '< 0.1 ms' : latency(ms));

function Step({ row: { node_name, status, duration_ms, thought } }) {
  return html`<li class=${classes('step', `step-${status}`)}>
    <span>${format.label(node_name)}</span>
    <span class="hint">
      ${status === 'running' ? 'running' : status !== 'idle' && took(duration_ms)}
    </span>
    ${thought && html`<p class="hint">${thought}</p>`}
  </li>`;
}

function ToolCall({ call: { tool_name, tool_input, tool_output, latency_ms }, open }) {
  const input = Object.entries(tool_input).map(([name, value]) => `${name}: ${value}`);
  return html`<details class="tool-call" open=${open}>
    <summary>
      <${Icon} name="chevron-right" size=${14} /><code class="grow truncate" title=${tool_name}>${tool_name}</code>
      <span class="hint">${took(latency_ms)}</span>
    </summary>
    <h3 class="eyebrow">Input</h3>
    <pre tabindex="0">${input.join('\n') || 'None'}</pre>
    <h3 class="eyebrow">Output</h3>
    <pre tabindex="0">${tool_output ?? '…'}</pre>
  </details>`;
}

function Charts({ analytics: { latency_history: times = [], tool_usage = {}, turn_count } }) {
  const tools = Object.keys(tool_usage);
  const turns = times.map((_, index) => String(turn_count - times.length + index + 1));
  return html`${
    times.length > 0 &&
    html`<section>
      <h2 class="eyebrow">Time per turn</h2>
      <${Chart} label="Time per turn" height=${110} labels=${turns} format=${latency}
        series=${[{ label: 'Time', data: times }]} />
    </section>`
  }
  ${
    tools.length > 0 &&
    html`<section>
      <h2 class="eyebrow">Tool use</h2>
      <${Chart} label="Calls per tool" horizontal height=${36 + 24 * tools.length} labels=${tools}
        series=${[{ label: 'Calls', data: Object.values(tool_usage), colour: 'series-2' }]} />
    </section>`
  }`;
}

export function TracePanel({ state: { trace, toolCalls, analytics } }) {
  const calls = toolCalls.map(
    (call, index) =>
      html`<${ToolCall} key=${index} call=${call} open=${index === toolCalls.length - 1} />`,
  );
  return html`<section>
      <h2 class="eyebrow">Trace</h2>
      <ol class="steps">
        ${(trace.length ? trace : IDLE_STEPS).map((row) => html`<${Step} row=${row} />`)}
      </ol>
    </section>
    <section>
      <h2 class="eyebrow">Tool calls</h2>
      ${calls.length ? calls.reverse() : html`<p class="hint">Each lookup will show here, with its input and output.</p>`}
    </section>
    <${Charts} analytics=${analytics} />`;
}
