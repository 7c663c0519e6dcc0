// Questions that found no answer, in groups, each with the ways to settle it.

import {
  Badge,
  Button,
  Card,
  Dialog,
  Empty,
  Field,
  format,
  html,
  post,
  Time,
  useAction,
  useState,
} from '../../../lib/ui.js';

const WORDINGS_SHOWN = 5;
const MOST_EXAMPLES = 50;

function EntryPicker({ entries, onPick, onClose }) {
  const [id, setId] = useState('');
  const options = entries.map((entry) => ({ value: entry.id, label: entry.question }));
  const footer = html`<${Button} onClick=${onClose}>Cancel<//>
    <${Button} kind="primary" type="submit">Add examples<//>`;
  return html`<${Dialog} title="Add to an entry" footer=${footer} onClose=${onClose}
    onSubmit=${() => onPick(id)}>
    <${Field} label="The entry that answers these questions" required value=${id} onValue=${setId}
      options=${[{ value: '', label: 'Choose…' }, ...options]}
      hint=${entries.find((entry) => entry.id === id)?.answer} />
  <//>`;
}

function Wordings({ questions, left, onToggle }) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? questions : questions.slice(0, WORDINGS_SHOWN);
  const hidden = questions.length - shown.length;
  const more = html`<li>
    <${Button} small kind="ghost" onClick=${() => setShowsAll(true)}>Show ${hidden} more<//>
  </li>`;
  const wording = ({ id, question }) => html`<li key=${id}><label>
    <input type="checkbox" checked=${!left.includes(id)} onChange=${() => onToggle(id)} />
    ${question}
  </label></li>`;
  return html`<ul class="wordings muted">${shown.map(wording)}${hidden > 0 && more}</ul>`;
}

function Group({ group: { questions, count, nearest }, entries, onDraft, onChange }) {
  const [picking, setPicking] = useState(false);
  const [first, ...others] = questions;
  // Wordings that were unticked do not belong with the rest, and stay on the list.
  const [left, setLeft] = useState(/** @type {number[]} */ ([]));
  const toggle = (id) => setLeft(left.includes(id) ? left.filter((x) => x !== id) : [...left, id]);
  const chosen = others.filter(({ id }) => !left.includes(id));
  const ids = [first, ...chosen].map(({ id }) => id);
  const settle = (entryId) =>
    post('api/staff/unanswered/settle', { ids, entry_id: entryId }).then(onChange);
  const [teach, teaching] = useAction(settle, 'Examples added');
  const [dismiss] = useAction(() => settle(null), 'Dismissed');
  const draft = {
    question: first.question,
    examples: chosen.slice(0, MOST_EXAMPLES).map(({ question }) => question),
    answers: ids,
  };
  const latest = Math.max(...questions.map((each) => Date.parse(each.asked_at)));

  const suggestion = html`<div class="nearest">
    <span class="grow"><span class="hint">Closest entry</span> ${nearest?.question}</span>
    <${Button} small busy=${teaching} onClick=${() => teach(nearest.id)}>Add as examples<//>
  </div>`;
  return html`<${Card} class="question-group">
    <div class="row spread">
      <h2 class="grow">${first.question}</h2>
      <${Badge} tone=${count > 1 ? 'brand' : 'neutral'}>
        Asked ${count > 1 ? `${format.number(count)} times` : 'once'}
      <//>
    </div>
    ${others.length > 0 && html`<${Wordings} questions=${others} left=${left} onToggle=${toggle} />`}
    ${nearest && suggestion}
    <div class="row">
      <${Button} small icon="square-pen" onClick=${() => onDraft(draft)}>Write an answer<//>
      <${Button} small disabled=${entries.length === 0} onClick=${() => setPicking(true)}>
        Add to an entry…
      <//>
      <${Button} small kind="ghost" onClick=${dismiss}>Dismiss<//>
      <span class="hint last-asked">Last asked <${Time} value=${new Date(latest).toISOString()} /></span>
    </div>
    ${
      picking &&
      html`<${EntryPicker} entries=${entries} onPick=${teach} onClose=${() => setPicking(false)} />`
    }
  <//>`;
}

export function Unanswered({ groups, ...rest }) {
  if (groups.length === 0) {
    return html`<${Card}><${Empty} icon="circle-check" title="Nothing is unanswered">
      When your entries, pages and products hold no answer for a customer, the question appears here
      with others like it.
    <//><//>`;
  }
  return groups.map(
    (group) => html`<${Group} key=${group.questions[0].id} group=${group} ...${rest} />`,
  );
}
