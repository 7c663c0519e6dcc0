// The left panel of a shop that shows traces: the model, its state and the conversation's figures.

import { Badge, Facts, format, html, Input, Notice, Stat } from '../lib/ui.js';

/** @param {import('./conversation.js').Conversation['state']} state */
function describe({ offline, outgoing, pending, desk }) {
  if (offline || outgoing?.delay) return { tone: 'warning', text: 'Reconnecting' };
  if (desk.handed_off) return { tone: 'info', text: 'With our team' };
  if (outgoing?.running || pending) return { tone: 'brand', text: 'Working' };
  return { tone: 'success', text: 'Ready' };
}

/** @param {number | undefined} ms */
export const latency = (ms) => format.duration(ms && ms / 1000);

export function StatusPanel({ state, models, model, onModel }) {
  const { analytics, modelSwitch, desk } = state;
  const { tone, text } = describe(state);
  const nameOf = (id) =>
    models.find((each) => each.id === id)?.name ?? (id === 'builtin' ? 'The built-in planner' : id);
  const options = models.map(({ id, name }) => ({ value: id, label: name }));
  const about =
    model === 'builtin'
      ? 'No language model: fixed rules pick the tools and word the answers.'
      : 'The model picks the tools. Its answers are checked against what they return.';
  const team = desk.staff_online === undefined ? null : desk.staff_online ? 'Online' : 'Away';

  return html`<section>
      <h2 class="eyebrow">Model</h2>
      <${Input} aria-label="Model" options=${options} value=${model} onValue=${onModel} />
      <p class="hint">${about}</p>
      ${
        modelSwitch &&
        html`<${Notice} tone="warning">
          ${nameOf(modelSwitch.from)} did not answer. ${nameOf(modelSwitch.to)} took over.
        <//>`
      }
    </section>
    <section>
      <h2 class="eyebrow">Status</h2>
      <${Facts} items=${[
        ['Assistant', html`<${Badge} tone=${tone} dot>${text}<//>`],
        [
          'Team',
          team && html`<${Badge} tone=${desk.staff_online ? 'success' : 'neutral'} dot>${team}<//>`,
        ],
      ]} />
    </section>
    <section>
      <h2 class="eyebrow">This conversation</h2>
      <div class="figures">
        <${Stat} label="Turns" value=${analytics.turn_count ?? 0} />
        <${Stat} label="Tool calls" value=${analytics.tool_call_count ?? 0} />
        <${Stat} label="Tokens" value=${format.number(analytics.total_tokens ?? 0)} />
        <${Stat} label="Mean time" value=${latency(analytics.avg_latency_ms || undefined)} />
      </div>
    </section>`;
}
