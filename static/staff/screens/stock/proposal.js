// One proposal: what it was read from beside its rows, and the owner's decision.

import {
  api,
  Badge,
  Button,
  Card,
  Field,
  format,
  html,
  Notice,
  post,
  Time,
  toast,
  url,
  useAction,
  useState,
} from '../../../lib/ui.js';
import { useEdits } from './edits.js';
import { Rows } from './rows.js';
import { Trace } from './trace.js';
import { statusOf, titleOf } from './wording.js';

function Source({ proposal }) {
  const file = url(`api/staff/proposals/${proposal.id}/file`);
  const isPicture = /jpeg|png|webp/.test(proposal.file_type ?? '');
  const text = html`<pre class="bill-text">${proposal.input}</pre>`;
  const download =
    proposal.file_type &&
    !isPicture &&
    html`<${Button} small icon="download" href=${file}>Original<//>`;

  return html`<${Card} class="bill-source" title="The bill" actions=${download}>
    ${
      isPicture
        ? html`<a href=${file} target="_blank" rel="noopener"><img src=${file} alt="The photographed bill" /></a>
            <details><summary class="hint">Text as it was read</summary>${text}</details>`
        : text
    }
  <//>`;
}

function BillHead({ bill, locked, onBill }) {
  const bind = (name) => ({
    value: bill[name],
    onValue: (value) => onBill({ ...bill, [name]: value }),
    disabled: locked,
  });
  return html`<div class="bill-head">
    <${Field} label="Supplier" maxlength="200" ...${bind('supplier')} />
    <${Field} label="Number" maxlength="120" ...${bind('number')} />
    <${Field} label="Date" maxlength="120" ...${bind('date')} />
    <${Field} label="Tax and charges" type="number" step="any" ...${bind('extras')} />
    <${Field} label="Total" type="number" step="any" ...${bind('total')} />
  </div>`;
}

/** What approving a bill may do to stock. The first is the likeliest to be right. */
function stockChoices({ kind, match }, rows) {
  if (kind !== 'bill') return [];
  const isAllIn = rows.every((row) => row.op === 'add' && row.booked >= Number(row.quantity));
  const all = {
    value: 'all',
    label: match ? 'Add all again: this is a new delivery' : 'Change stock by these rows',
  };
  const rest = {
    value: 'rest',
    label: isAllIn ? 'Add nothing: it is in stock already' : 'Add only what is not in stock yet',
  };
  const none = { value: 'none', label: 'File it without changing stock' };
  if (!match) return [all, none];
  return isAllIn ? [rest, all] : [rest, all, none];
}

/** The warnings stand beside the buttons, so that nobody can reach one without seeing the other. */
function Decision({ proposal, rows, isOwner, isEdited, act }) {
  const choices = stockChoices(proposal, rows);
  const [chosen, setChosen] = useState('');
  const [problem, setProblem] = useState('');
  const stock = (choices.find(({ value }) => value === chosen) ?? choices[0])?.value;
  const inline = (action) => () => {
    setProblem('');
    return action().catch((error) => setProblem(error.message));
  };
  const [save, saving] = useAction(inline(act.save));
  const [reject, rejecting] = useAction(inline(act.reject));
  const [approve, approving] = useAction(inline(() => act.approve(stock)));
  const warnings = proposal.warnings.filter((warning) => warning !== problem);

  return html`
    ${
      (problem || warnings.length > 0) &&
      html`<div class="proposal-warnings" tabindex="0" role="group" aria-label="Warnings">
        ${problem && html`<${Notice} tone="danger">${problem}<//>`}
        ${warnings.length > 2 && html`<p class="hint">${warnings.length} warnings</p>`}
        ${warnings.map((warning) => html`<${Notice} tone="warning">${warning}<//>`)}
      </div>`
    }
    ${isOwner && stock && html`<${Field} label="Stock" options=${choices} value=${stock} onValue=${setChosen} />`}
    ${isEdited && html`<${Button} busy=${saving} onClick=${save}>Save<//>`}
    ${
      isOwner
        ? html`<${Button} busy=${rejecting} onClick=${reject}>Reject<//>
            <${Button} kind="primary" icon="check" busy=${approving} onClick=${approve}>${stock === 'none' ? 'File it' : 'Approve'}<//>`
        : html`<p class="hint">Nothing changes until an owner approves this.</p>`
    }`;
}

function Verdict({ proposal: { status, decided_by, decided_at, note, reversed, detail } }) {
  const who = decided_by ? ` by ${decided_by}, ${format.dateTime(decided_at)}` : '';
  const after = { all: 'It has since been reversed.', some: 'Some of it has since been reversed.' };
  const filed = detail?.stock === 'none' && 'Stock was not changed.';
  return html`<p class="hint grow">${[`${format.label(status)}${who}.`, filed, after[reversed], note].filter(Boolean).join(' ')}</p>`;
}

function approvalText({ kind, detail }) {
  if (kind === 'reorder') return 'Approved. The orders are under Purchasing.';
  const texts = { none: 'Filed. Stock is unchanged.', rest: 'Approved. Nothing was added twice.' };
  return texts[detail.stock] ?? 'Approved. Stock is updated.';
}

/**
 * `onChange` gets the proposal whenever the server's copy has changed.
 * @param {{proposal: any, user: any, onChange: (proposal: any) => void}} props
 */
export function Proposal({ proposal, user, onChange }) {
  const path = `api/staff/proposals/${proposal.id}`;
  const { edits, change, save } = useEdits(proposal);
  const shown = edits ?? { rows: proposal.rows, bill: proposal.detail };
  const locked = proposal.status !== 'pending';
  const accept = (fresh) => {
    change(null);
    onChange(fresh);
    return fresh;
  };
  // After a conflict the owner must see the proposal as it now is.
  const orReload = (action) => (argument) =>
    action(argument).catch(async (error) => {
      if (error.status === 409) accept(await api(path));
      throw error;
    });
  const act = {
    save: orReload(async () => accept(await save())),
    reject: orReload(async () => accept(await post(`${path}/reject`))),
    approve: orReload(async (stock) => {
      const { revision, warnings } = edits ? accept(await save()) : proposal;
      if (warnings.some((warning) => !proposal.warnings.includes(warning))) {
        throw new Error(
          'Your changes are saved, but they raise a new warning. Check it, then approve.',
        );
      }
      toast(approvalText(accept(await post(`${path}/approve`, { revision, stock }))));
    }),
  };
  const footer = locked
    ? html`<${Verdict} proposal=${proposal} />`
    : html`<${Decision} proposal=${proposal} rows=${shown.rows} isOwner=${user.role === 'owner'} isEdited=${Boolean(edits)} act=${act} />`;
  const status = statusOf(proposal);
  const editor = proposal.detail?.edited_by && ` · edited by ${proposal.detail.edited_by}`;

  return html`<div class=${proposal.kind === 'bill' ? 'proposal with-source' : 'proposal'}>
    ${proposal.kind === 'bill' && html`<${Source} proposal=${proposal} />`}
    <div class="stack">
      <${Card} flush class="proposal-card" title=${titleOf(proposal)} footer=${footer}
        subtitle=${html`${format.label(proposal.source)} · ${proposal.proposed_by} · <${Time} value=${proposal.created_at} />${editor}`}
        actions=${html`<${Badge} dot tone=${status.tone}>${status.label}<//>`}>
        ${proposal.kind === 'bill' && html`<${BillHead} bill=${shown.bill} locked=${locked} onBill=${(bill) => change({ ...shown, bill })} />`}
        <${Rows} rows=${shown.rows} kind=${proposal.kind} locked=${locked} onRows=${(rows) => change({ ...shown, rows })} />
      <//>
      <${Trace} lines=${proposal.trace} />
    </div>
  </div>`;
}
