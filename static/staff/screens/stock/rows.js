// The rows of a proposal, to read or to correct.

import { Badge, Button, Field, format, href, html, Notice, useState } from '../../../lib/ui.js';
import { ProductPicker } from './product-picker.js';
import { amountOf, costChangeOf, DECIMAL, isDoubtful, numberOrNull } from './wording.js';

const OPS = [
  { value: 'add', label: 'Add' },
  { value: 'remove', label: 'Remove' },
  { value: 'set', label: 'Set to' },
];

function Match({ row }) {
  if (!row.product_id) {
    return row.new_product
      ? html`<${Badge} tone="info">New product<//>`
      : html`<${Badge} tone="danger">No match<//>`;
  }
  if (row.confidence == null || row.confidence === 1) return null;
  return html`<${Badge} tone=${isDoubtful(row) ? 'warning' : 'neutral'}>
    ${format.percent(row.confidence)} match<//>`;
}

/** What was ordered and received, beside what this row bills. */
function Comparison({ row }) {
  const order = row.purchase_order;
  const figure = (label, quantity) =>
    html`<div><dt class="hint">${label}</dt><dd>${amountOf(quantity, row.unit)}</dd></div>`;
  return html`<dl class="proposal-comparison">
      ${figure('Ordered', row.ordered)}${figure('Received', row.received)}${figure('Billed', numberOrNull(row.quantity))}
    </dl>
    ${order && html`<p class="hint">On <a href=${href(`purchasing/${order}`)}>PO-${order}</a></p>`}`;
}

function Row({ row, kind, hasActions, locked, onChange, onChoose, onRemove }) {
  const bind = (name) => ({
    value: row[name],
    onValue: (value) => onChange({ [name]: value }),
    disabled: locked,
  });
  // Whoever changes the quantity or the action has checked the row.
  const setAction = (op) => onChange({ op, doubt: null });
  // If the quantity was in doubt, so was the cost. The amount is what the bill does say.
  const setQuantity = (quantity) => {
    const followsAmount = Boolean(row.followsAmount || (row.doubt && row.amount));
    const cost = Number((Math.abs(row.amount) / Number(quantity)).toFixed(6));
    onChange({
      quantity,
      doubt: null,
      followsAmount,
      ...(followsAmount && Number.isFinite(cost) && { unit_cost: cost }),
    });
  };
  const hasCost = kind !== 'stock' || row.unit_cost != null;
  const name = row.product ?? row.new_product ?? 'Choose a product';

  return html`<li class="proposal-row" aria-label=${name}>
    <div class="row">
      <button type="button" class="proposal-product" disabled=${locked} onClick=${onChoose}>${name}</button>
      <${Match} row=${row} />
      ${row.is_reversed && html`<${Badge}>Reversed<//>`}
      ${row.lost_demand > 0 && html`<${Badge} tone="brand" icon="users">${row.lost_demand} asked<//>`}
      <span class="grow" />
      ${!locked && html`<${Button} small kind="ghost" icon="trash" label="Remove row" onClick=${onRemove} />`}
    </div>
    ${row.raw && html`<p class=${kind === 'bill' ? 'hint mono' : 'hint'}>${row.raw}</p>`}
    ${
      row.doubt &&
      !locked &&
      html`<${Notice} tone="warning" action=${html`<${Button} small onClick=${() => onChange({ doubt: null })}>It is right<//>`}>
        ${row.doubt[0].toUpperCase()}${row.doubt.slice(1)}<//>`
    }
    <div class="proposal-figures">
      ${(kind === 'stock' || hasActions) && html`<${Field} label="Action" options=${kind === 'stock' ? OPS : OPS.slice(0, 2)} ...${bind('op')} onValue=${setAction} />`}
      <${Field} label=${row.unit ? `Quantity (${row.unit})` : 'Quantity'} ...${DECIMAL} ...${bind('quantity')} onValue=${setQuantity} />
      ${hasCost && html`<${Field} label="Unit cost" ...${DECIMAL} ...${bind('unit_cost')} />`}
      ${
        kind === 'bill'
          ? html`<${Field} label="Amount" type="number" step="any" ...${bind('amount')} />`
          : !locked &&
            html`<${Field} label="In stock now" disabled value=${amountOf(row.stock, row.unit)} />`
      }
    </div>
    ${kind === 'bill' && row.reason && html`<p class="hint">${row.reason}</p>`}
    ${!locked && kind !== 'reorder' && costChangeOf(row) && html`<p class="hint">${costChangeOf(row)}</p>`}
    ${row.received != null && html`<${Comparison} row=${row} />`}
  </li>`;
}

/** @param {{rows: any[], kind: string, locked: boolean, onRows: (rows: any[]) => void}} props */
export function Rows({ rows, kind, locked, onRows }) {
  const [choosing, setChoosing] = useState(-1);
  // A bill shows its actions only if it came with goods going back.
  const [hasActions] = useState(kind === 'bill' && rows.some((row) => row.op === 'remove'));
  const change = (index, fields) => {
    const next = [...rows];
    next[index] = { op: 'add', ...rows[index], ...fields };
    onRows(next);
  };
  const choose = (fields) => {
    change(choosing, {
      confidence: null,
      new_product: null,
      last_cost: null,
      received: null,
      ...fields,
    });
    setChoosing(-1);
  };
  const pick = ({ id, name, stock, unit, supplier, unit_cost }) =>
    choose({ product_id: id, product: name, stock, unit, supplier, last_cost: unit_cost });
  const create = (name) =>
    choose({ product_id: null, product: null, stock: null, new_product: name });
  const opensGroup = (row, index) =>
    kind === 'reorder' && (index === 0 || rows[index - 1].supplier !== row.supplier);

  return html`<ul class="proposal-rows">
    ${rows.map(
      (row, index) => html`
        ${opensGroup(row, index) && html`<li class="proposal-group eyebrow">${row.supplier ?? 'No supplier yet'}</li>`}
        <${Row} row=${row} kind=${kind} hasActions=${hasActions} locked=${locked} onChange=${(fields) => change(index, fields)}
          onChoose=${() => setChoosing(index)} onRemove=${() => onRows(rows.filter((other) => other !== row))} />`,
    )}
    ${
      !locked &&
      html`<li class="proposal-row">
        <div><${Button} small icon="plus" onClick=${() => setChoosing(rows.length)}>Add a row<//></div>
      </li>`
    }
  </ul>
  ${
    choosing >= 0 &&
    html`<${ProductPicker} hint=${rows[choosing]?.description ?? ''} onPick=${pick}
      onCreate=${['bill', 'stock'].includes(kind) ? create : undefined} onClose=${() => setChoosing(-1)} />`
  }`;
}
