// The dialog in which an entry is written or changed.

import {
  Button,
  confirmDialog,
  Dialog,
  Field,
  html,
  post,
  useAction,
  useForm,
} from '../../../lib/ui.js';

/** `entry` has an id if it exists; a draft may list the unanswered questions that it `answers`. */
export function Editor({ entry, onChange, onClose }) {
  const { values, bind } = useForm({
    question: entry.question ?? '',
    answer: entry.answer ?? '',
    examples: entry.examples?.join('\n') ?? '',
    keywords: entry.keywords?.join(', ') ?? '',
  });
  const send = async (path, body) => {
    // After a conflict too, so that opening the entry again shows the colleague's version.
    await post(path, body).finally(onChange);
    onClose();
  };
  const [save, saving] = useAction(
    () =>
      send(entry.id ? 'api/staff/faq/edit' : 'api/staff/faq', {
        ...entry,
        ...values,
        examples: values.examples.split('\n'),
        keywords: values.keywords.split(','),
      }),
    'Entry saved',
  );
  const [remove] = useAction(() => send('api/staff/faq/delete', { id: entry.id }), 'Entry deleted');
  const confirmRemoval = async () => {
    const question = { title: 'Delete this entry?', text: entry.question, action: 'Delete' };
    if (await confirmDialog({ ...question, danger: true })) remove();
  };

  const footer = html`
    ${entry.id && html`<${Button} kind="ghost" icon="trash" onClick=${confirmRemoval}>Delete<//>`}
    <span class="grow" />
    <${Button} onClick=${onClose}>Cancel<//>
    <${Button} kind="primary" type="submit" busy=${saving}>Save<//>`;
  return html`<${Dialog} wide title=${entry.id ? 'Edit entry' : 'New entry'} footer=${footer}
    onSubmit=${save} onClose=${onClose}>
    <${Field} label="Question" required maxlength="500" ...${bind('question')} />
    <${Field} label="Answer" required rows="4" maxlength="8000" ...${bind('answer')}
      hint="Customers may be shown this word for word. Markdown works." />
    <${Field} label="Other ways to ask" rows="5" ...${bind('examples')}
      hint="One to a line. Five or more, in customers' own words, make the entry easy to find." />
    <${Field} label="Keywords" hint="Separated by commas." ...${bind('keywords')} />
  <//>`;
}
