// The list of entries. Its search box runs the agent's own search, so it doubles as a test.

import {
  Badge,
  Card,
  Empty,
  format,
  html,
  Loaded,
  Notice,
  Pager,
  SearchBox,
  useApi,
  useDebounced,
  useEffect,
  useState,
} from '../../../lib/ui.js';

const PAGE_SIZE = 50;

function List({ entries, chosen, onEdit }) {
  const row = (entry) => html`<li key=${entry.id}>
    <button type="button" onClick=${() => onEdit(entry)}>
      <span class="grow">
        <strong>${entry.question}</strong>
        <span class="muted faq-answer">${entry.answer}</span>
      </span>
      ${entry.id === chosen && html`<${Badge} tone="success" icon="check">The agent's answer<//>`}
      <span class="hint nowrap">${format.plural(entry.examples.length, 'example')}</span>
    </button>
  </li>`;
  return html`<${Card} flush><ul class="faq-list">${entries.map(row)}</ul><//>`;
}

function Matches({ question, entries, onEdit }) {
  const search = useApi('api/faq/search', { query: { q: question, limit: 10 } });
  useEffect(() => void (search.data && search.reload()), [entries]);
  const show = ({ results, confident }) => {
    const found = results.flatMap(({ id }) => entries.find((entry) => entry.id === id) ?? []);
    const warning = html`<${Notice} tone="warning">
      The agent would say that nothing fits. Add this wording to an entry's examples, or write a new
      entry.
    <//>`;
    return html`${!confident && warning}
      ${
        found.length > 0 &&
        html`<${List} entries=${found} chosen=${confident && results[0].id} onEdit=${onEdit} />`
      }`;
  };
  return html`<${Loaded} of=${search}>${show}<//>`;
}

function All({ entries, onEdit }) {
  const [wanted, setWanted] = useState(0);
  const start = wanted < entries.length ? wanted : 0;
  const end = Math.min(start + PAGE_SIZE, entries.length);
  return html`<${List} entries=${entries.slice(start, end)} onEdit=${onEdit} />
    <${Pager} onPrevious=${start > 0 && (() => setWanted(start - PAGE_SIZE))}
      onNext=${end < entries.length && (() => setWanted(end))}>
      ${start + 1}–${end} of ${format.number(entries.length)}
    <//>`;
}

export function Entries({ entries, onEdit }) {
  const [typed, setTyped] = useState('');
  const question = useDebounced(typed.trim());
  if (entries.length === 0) {
    return html`<${Card}><${Empty} icon="book-open" title="The FAQ is empty">
      Start with what customers ask most: returns, delivery and payment.
    <//><//>`;
  }
  return html`<${SearchBox} label="Ask as a customer would" value=${typed} onValue=${setTyped} />
    <${question ? Matches : All} question=${question} entries=${entries} onEdit=${onEdit} />`;
}
