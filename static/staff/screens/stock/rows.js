// The rows of a proposal, to read or to correct.

import { Badge, Button, Field, format, html, useState } from '../../../lib/ui.js';
import { ProductPicker } from './product-picker.js';
import { amountOf, DECIMAL, isDoubtful } from './wording.js';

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

function Row({ row, kind, locked, onChange, onChoose, onRemove }) {
  const bind = (name) => ({
    value: row[name],
    onValue: (value) => onChange({ [name]: value }),
    disabled: locked,
  });
  const name = row.product ?? row.new_product ?? 'Choose a product';

  return html`<li class="proposal-row" aria-label=${name}>
    <div class="row">
      <button type="button" class="proposal-product" disabled=${locked} onClick=${onChoose}>${name}</button>
      <${Match} row=${row} />
      ${row.lost_demand > 0 && html`<${Badge} tone="brand" icon="users">${row.lost_demand} asked<//>`}
      <span class="grow" />
      ${!locked && html`<${Button} small kind="ghost" icon="trash" label="Remove row" onClick=${onRemove} />`}
    </div>
    ${row.raw && html`<p class=${kind === 'bill' ? 'hint mono' : 'hint'}>${row.raw}</p>`}
    <div class="proposal-figures">
      ${kind === 'stock' && html`<${Field} label="Action" options=${OPS} ...${bind('op')} />`}
      <${Field} label=${row.unit ? `Quantity (${row.unit})` : 'Quantity'} ...${DECIMAL} ...${bind('quantity')} />
      ${kind !== 'stock' && html`<${Field} label="Unit cost" ...${DECIMAL} ...${bind('unit_cost')} />`}
      ${
        kind === 'bill'
          ? html`<${Field} label="Amount" ...${DECIMAL} ...${bind('amount')} />`
          : !locked &&
            html`<${Field} label="In stock now" disabled value=${amountOf(row.stock, row.unit)} />`
      }
    </div>
  </li>`;
}

/** @param {{rows: any[], kind: string, locked: boolean, onRows: (rows: any[]) => void}} props */
export function Rows({ rows, kind, locked, onRows }) {
  const [choosing, setChoosing] = useState(-1);
  const change = (index, fields) => {
    const next = [...rows];
    next[index] = { op: 'add', ...rows[index], ...fields };
    onRows(next);
  };
  const choose = (fields) => {
    change(choosing, { confidence: null, new_product: null, ...fields });
    setChoosing(-1);
  };
  const pick = ({ id, name, stock, unit, supplier }) =>
    choose({ product_id: id, product: name, stock, unit, supplier });
  const create = (name) =>
    choose({ product_id: null, product: null, stock: null, new_product: name });
  const opensGroup = (row, index) =>
    kind === 'reorder' && (index === 0 || rows[index - 1].supplier !== row.supplier);

  return html`<ul class="proposal-rows">
    ${rows.map(
      (row, index) => html`
        ${opensGroup(row, index) && html`<li class="proposal-group eyebrow">${row.supplier ?? 'No supplier yet'}</li>`}
        <${Row} row=${row} kind=${kind} locked=${locked} onChange=${(fields) => change(index, fields)}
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
