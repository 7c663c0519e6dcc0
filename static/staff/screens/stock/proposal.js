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
import { Rows } from './rows.js';
import { Trace } from './trace.js';
import { DECIMAL, numberOrNull, STATUS_TONES, titleOf } from './wording.js';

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
    <${Field} label="Total" ...${DECIMAL} ...${bind('total')} />
  </div>`;
}

function editsOf({ revision, kind }, { rows, bill }) {
  return {
    revision,
    rows: rows.map((row) => ({
      line_no: row.line_no,
      product_id: row.product_id,
      new_product: row.new_product,
      op: row.op,
      quantity: numberOrNull(row.quantity),
      unit_cost: numberOrNull(row.unit_cost),
      amount: kind === 'bill' ? numberOrNull(row.amount) : null,
    })),
    bill: {
      supplier: bill.supplier || null,
      number: bill.number || null,
      date: bill.date || null,
      extras: numberOrNull(bill.extras),
      total: numberOrNull(bill.total),
    },
  };
}

/**
 * `onChange` gets the proposal whenever the server's copy has changed.
 * @param {{proposal: any, user: any, onChange: (proposal: any) => void}} props
 */
export function Proposal({ proposal, user, onChange }) {
  const path = `api/staff/proposals/${proposal.id}`;
  const [draft, setDraft] = useState(/** @type {any} */ (null));
  const shown = draft ?? { rows: proposal.rows, bill: proposal.detail };
  const locked = proposal.status !== 'pending';
  const accept = (fresh) => {
    setDraft(null);
    onChange(fresh);
    return fresh;
  };
  // After a conflict the owner must see the proposal as it now is.
  const orReload = (action) => () =>
    action().catch(async (error) => {
      if (error.status === 409) accept(await api(path));
      throw error;
    });
  const store = async () =>
    accept(await api(path, { method: 'PUT', body: editsOf(proposal, draft) }));

  const [save, saving] = useAction(orReload(store), 'Changes saved');
  const [reject, rejecting] = useAction(
    orReload(async () => accept(await post(`${path}/reject`))),
    'Rejected',
  );
  const [approve, approving] = useAction(
    orReload(async () => {
      const { revision, warnings } = draft ? await store() : proposal;
      if (warnings.some((warning) => !proposal.warnings.includes(warning))) {
        throw new Error(
          'Your changes are saved, but they raise a new warning. Check it, then approve.',
        );
      }
      accept(await post(`${path}/approve`, { revision }));
      toast(
        proposal.kind === 'reorder'
          ? 'Approved. The orders are under Purchasing.'
          : 'Approved. Stock is updated.',
      );
    }),
  );

  const footer = locked
    ? html`<p class="hint grow">${format.label(proposal.status)}${proposal.decided_by && ` by ${proposal.decided_by}, ${format.dateTime(proposal.decided_at)}`}. ${proposal.note}</p>`
    : html`${draft && html`<${Button} busy=${saving} onClick=${save}>Save<//>`}
        ${
          user.role === 'owner'
            ? html`<${Button} busy=${rejecting} onClick=${reject}>Reject<//>
                <${Button} kind="primary" icon="check" busy=${approving} onClick=${approve}>Approve<//>`
            : html`<p class="hint">Nothing changes until an owner approves this.</p>`
        }`;

  return html`<div class=${proposal.kind === 'bill' ? 'proposal with-source' : 'proposal'}>
    ${proposal.kind === 'bill' && html`<${Source} proposal=${proposal} />`}
    <div class="stack">
      ${proposal.warnings.slice(0, 8).map((warning) => html`<${Notice} tone="warning">${warning}<//>`)}
      ${proposal.warnings.length > 8 && html`<p class="hint">${proposal.warnings.length - 8} more warnings follow these.</p>`}
      <${Card} flush class="proposal-card" title=${titleOf(proposal)} footer=${footer}
        subtitle=${html`${format.label(proposal.source)} · ${proposal.proposed_by} · <${Time} value=${proposal.created_at} />`}
        actions=${html`<${Badge} dot tone=${STATUS_TONES[proposal.status]}>${format.label(proposal.status)}<//>`}>
        ${proposal.kind === 'bill' && html`<${BillHead} bill=${shown.bill} locked=${locked} onBill=${(bill) => setDraft({ ...shown, bill })} />`}
        <${Rows} rows=${shown.rows} kind=${proposal.kind} locked=${locked} onRows=${(rows) => setDraft({ ...shown, rows })} />
      <//>
      <${Trace} lines=${proposal.trace} />
    </div>
  </div>`;
}
