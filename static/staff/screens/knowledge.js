// The FAQ, the shop's pages, and the questions that they could not answer.

import { Button, html, Loaded, navigate, Page, Tabs, useApi, useState } from '../../lib/ui.js';
import { Editor } from './knowledge/editor.js';
import { Entries } from './knowledge/entries.js';
import { Pages } from './knowledge/pages.js';
import { SearchStatus } from './knowledge/search-status.js';
import { Unanswered } from './knowledge/unanswered.js';

export const stylesheet = 'knowledge.css';

export default function Knowledge({ path, query, user }) {
  const view = ['pages', 'unanswered'].includes(path[0]) ? path[0] : '';
  const faq = useApi('api/staff/faq');
  const unanswered = useApi('api/staff/unanswered');
  const pages = useApi('api/staff/pages');
  const [draft, setDraft] = useState(/** @type {object | null} */ (null));
  const reload = () => Promise.all([faq.reload(), unanswered.reload()]);
  const entries = faq.data?.entries ?? [];
  // "Fix this answer" leads here with an entry to correct, or a question to answer.
  const asked = query.question
    ? { question: query.question, answers: query.answers ? [Number(query.answers)] : [] }
    : entries.find(({ id }) => id === query.entry);
  const editing = draft ?? asked;
  const onClose = () => (draft ? setDraft(null) : navigate('knowledge', {}, { replace: true }));

  const views = [
    { value: '', label: 'Entries', count: entries.length },
    {
      value: 'pages',
      label: 'Pages',
      count: pages.data?.pages.filter((page) => page.blocks).length,
    },
    { value: 'unanswered', label: 'Unanswered', count: unanswered.data?.groups.length },
  ];
  const add = html`<${Button} kind="primary" icon="plus" onClick=${() => setDraft({})}>
    New entry
  <//>`;
  const tabs = {
    '': () => html`<${Entries} entries=${entries} onEdit=${setDraft} />`,
    pages: (data) =>
      html`<${Pages} pages=${data.pages} isOwner=${user.role === 'owner'} onChange=${pages.reload} />`,
    unanswered: (data) => html`<${Unanswered} groups=${data.groups} entries=${entries}
      onDraft=${setDraft} onChange=${reload} />`,
  };
  return html`<${Page} title="Knowledge" actions=${view !== 'pages' && add}
    subtitle="What the agent tells customers about your shop.">
    <${SearchStatus} />
    <${Tabs} label="View" options=${views} value=${view}
      onValue=${(next) => navigate(`knowledge/${next}`)} />
    <${Loaded} of=${{ '': faq, pages, unanswered }[view]}>${tabs[view]}<//>
    ${editing && html`<${Editor} entry=${editing} onChange=${reload} onClose=${onClose} />`}
  <//>`;
}
