// Acting on several tickets at once.

import {
  Button,
  Dialog,
  Field,
  format,
  html,
  post,
  toast,
  useAction,
  useForm,
  useState,
} from '../../../lib/ui.js';
import { Composer } from './composer.js';
import { assigneeOptions, PRIORITIES, STATUSES } from './ticket-badges.js';
import { ActionDialog, merge, Snooze } from './triage.js';

const UNCHANGED = { value: '', label: 'Leave as it is' };

function Change({ title, team, change, onClose }) {
  const { values, bind } = useForm({ status: '', priority: '', assignee: '', tags: '' });
  const { status, priority, assignee, tags } = values;
  const apply = () =>
    change({
      ...(status && { status }),
      ...(priority && { priority }),
      ...(assignee && { assignee_id: Number(assignee) || null }),
      add_tags: tags.split(',').filter((tag) => tag.trim()),
    });
  const assignees = [UNCHANGED, { value: 'none', label: 'Nobody' }, ...assigneeOptions(team)];
  return html`<${ActionDialog} title="Change ${title}" action="Change" onSubmit=${apply}
    onClose=${onClose}>
    <div class="desk-pair">
      <${Field} label="Status" options=${[UNCHANGED, ...STATUSES]} ...${bind('status')} />
      <${Field} label="Priority" options=${[UNCHANGED, ...PRIORITIES]} ...${bind('priority')} />
    </div>
    <${Field} label="Assignee" options=${assignees} ...${bind('assignee')} />
    <${Field} label="Add tags" hint="Separated by commas." ...${bind('tags')} />
  <//>`;
}

function Reply({ title, change, onClose }) {
  const send = (status) => (message) => change({ message, status }).then(onClose);
  return html`<${Dialog} title="Reply to ${title}" onClose=${onClose}>
    <${Composer} id="several" forSeveral label="Your reply"
      placeholder="Each customer gets their own copy, with blanks such as {first_name} filled in."
      actions=${[
        { label: 'Send and resolve', send: send('resolved') },
        { label: 'Send', send: send(undefined) },
      ]} />
  <//>`;
}

/**
 * @param {{chosen: any[], listed: any[], team: any[], onChoose: (ids: string[]) => void,
 *   onChange: () => unknown}} props `chosen` are among the tickets that are `listed`
 */
export function Selection({ chosen, listed, team, onChoose, onChange }) {
  const [dialog, setDialog] = useState('');
  const title = format.plural(chosen.length, 'ticket');
  const finish = () => {
    onChoose([]);
    return onChange();
  };
  const change = async (fields) => {
    await post('api/staff/tickets/bulk', { ids: chosen.map(({ id }) => id), ...fields });
    toast(`${title} changed`);
    await finish();
  };
  const [resolve, resolving] = useAction(() => change({ status: 'resolved' }));
  const [mergeTwo, merging] = useAction(() => {
    const [older, newer] = chosen.toSorted((a, b) => a.created_at.localeCompare(b.created_at));
    return merge(newer.id, older.id).then(finish);
  }, 'Merged into the older ticket');
  const onClose = () => setDialog('');
  const opener = (name, icon) =>
    html`<${Button} small icon=${icon} label=${name} onClick=${() => setDialog(name)} />`;
  const all = html`<${Button} small kind="ghost"
    onClick=${() => onChoose(listed.map(({ id }) => id))}>Select all ${listed.length}<//>`;

  return html`<section class="desk-selection" aria-label="Selected tickets">
    <div class="row tight">
      <strong class="grow">${title}</strong>
      ${chosen.length < listed.length && all}
      <${Button} small kind="ghost" icon="x" label="Select none" onClick=${() => onChoose([])} />
    </div>
    <div class="row tight">
      <${Button} small class="grow" icon="check" busy=${resolving} onClick=${resolve}>Resolve<//>
      ${opener('Reply', 'reply')}${opener('Snooze', 'alarm-clock')}${opener('Change', 'pencil')}
      <${Button} small icon="merge" label="Merge the two" busy=${merging}
        disabled=${chosen.length !== 2} onClick=${mergeTwo} />
    </div>
    ${dialog === 'Reply' && html`<${Reply} ...${{ title, change, onClose }} />`}
    ${dialog === 'Change' && html`<${Change} ...${{ title, team, change, onClose }} />`}
    ${
      dialog === 'Snooze' &&
      html`<${Snooze} onSnooze=${(snoozed_until) => change({ snoozed_until })} onClose=${onClose} />`
    }
  </section>`;
}
