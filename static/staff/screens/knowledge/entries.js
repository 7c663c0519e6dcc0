// The list of entries. Its search box also puts the question to the agent, as a test.

import {
  Badge,
  Card,
  Empty,
  format,
  html,
  Pager,
  SearchBox,
  useApi,
  useDebounced,
  useEffect,
  useState,
} from '../../../lib/ui.js';
import { Preview, usePreview } from './preview.js';

const PAGE_SIZE = 50;

function List({ entries, used, onEdit }) {
  const row = (entry) => html`<li key=${entry.id}>
    <button type="button" onClick=${() => onEdit(entry)}>
      <span class="grow">
        <strong>${entry.question}</strong>
        <span class="muted faq-answer">${entry.answer}</span>
      </span>
      ${used?.includes(entry.id) && html`<${Badge} tone="success" icon="check">Used in the answer<//>`}
      <span class="hint nowrap">${format.plural(entry.examples.length, 'example')}</span>
    </button>
  </li>`;
  return html`<${Card} flush><ul class="faq-list">${entries.map(row)}</ul><//>`;
}

function Matches({ question, entries, onEdit }) {
  const preview = usePreview(question, entries);
  const search = useApi('api/faq/search', { query: { q: question, limit: 10 } });
  useEffect(() => void (search.data && search.reload()), [entries]);
  const used = preview.data?.sources.flatMap(({ entry }) => entry ?? []) ?? [];
  const ids = new Set([...used, ...(search.data?.results.map(({ id }) => id) ?? [])]);
  const found = [...ids].flatMap((id) => entries.find((entry) => entry.id === id) ?? []);
  return html`<${Preview} of=${preview} />
    ${
      found.length > 0 &&
      html`<h2>Closest entries</h2><${List} entries=${found} used=${used} onEdit=${onEdit} />`
    }`;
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
  const empty = html`<${Card}><${Empty} icon="book-open" title="No entries yet">
    The agent also answers from your pages and products. Write an entry for what they leave out.
  <//><//>`;
  const view = html`<${question ? Matches : All} ...${{ question, entries, onEdit }} />`;
  return html`<${SearchBox} label="Ask as a customer would" value=${typed} onValue=${setTyped} />
    ${question || entries.length > 0 ? view : empty}`;
}
