// The FAQ, and the questions that it could not answer.

import { Button, html, Loaded, navigate, Page, Tabs, useApi, useState } from '../../lib/ui.js';
import { Editor } from './knowledge/editor.js';
import { Entries } from './knowledge/entries.js';
import { Unanswered } from './knowledge/unanswered.js';

export const stylesheet = 'knowledge.css';

export default function Knowledge({ path }) {
  const view = path[0] === 'unanswered' ? 'unanswered' : '';
  const faq = useApi('api/staff/faq');
  const unanswered = useApi('api/staff/unanswered');
  const [draft, setDraft] = useState(/** @type {object | null} */ (null));
  const reload = () => Promise.all([faq.reload(), unanswered.reload()]);
  const entries = faq.data?.entries ?? [];

  const views = [
    { value: '', label: 'Entries', count: entries.length },
    { value: 'unanswered', label: 'Unanswered', count: unanswered.data?.groups.length },
  ];
  const add = html`<${Button} kind="primary" icon="plus" onClick=${() => setDraft({})}>
    New entry
  <//>`;
  return html`<${Page} title="Knowledge" actions=${add}
    subtitle="What the agent tells customers about your shop.">
    <${Tabs} label="View" options=${views} value=${view}
      onValue=${(next) => navigate(`knowledge/${next}`)} />
    <${Loaded} of=${view ? unanswered : faq}>
      ${(data) =>
        view
          ? html`<${Unanswered} groups=${data.groups} entries=${entries} onDraft=${setDraft}
              onChange=${reload} />`
          : html`<${Entries} entries=${entries} onEdit=${setDraft} />`}
    <//>
    ${draft && html`<${Editor} entry=${draft} onChange=${reload} onClose=${() => setDraft(null)} />`}
  <//>`;
}
