// One product's stock: its figures, its ledger and how it is bought.

import {
  Badge,
  Button,
  Card,
  confirmDialog,
  Dialog,
  Field,
  Form,
  format,
  href,
  html,
  Loaded,
  navigate,
  Page,
  Pager,
  post,
  Stat,
  Time,
  useAction,
  useApi,
  useForm,
  useState,
} from '../../../lib/ui.js';
import { amountOf, DECIMAL, numberOrNull } from './wording.js';

const UNITS = [{ value: '', label: 'Pieces' }, 'kg', 'g', 'lb', 'oz', 'l', 'ml', 'm', 'cm'];

function CountDialog({ product, onSaved, onClose }) {
  const [count, setCount] = useState('');
  const [save, busy] = useAction(async () => {
    await post(`api/staff/stock/${product.id}/count`, {
      count: Number(count),
      seen: product.stock,
    }).finally(onSaved);
    onClose();
  }, 'Count recorded');
  return html`<${Dialog} title="Count ${product.name}" onClose=${onClose} onSubmit=${save}
    footer=${html`<${Button} kind="primary" type="submit" busy=${busy}>Record the count<//>`}>
    <${Field} label="How many are there?" required ...${DECIMAL} value=${count} onValue=${setCount}
      hint="The ledger says ${amountOf(product.stock, product.unit)}. The difference is recorded under your name." />
  <//>`;
}

const SIGNS = { 1: '+', '-1': '−' };
const TONES = { 1: 'text-success', '-1': 'text-danger' };

function Movement({ movement, unit, isOwner, onSaved }) {
  const { id, quantity, source, proposal_id, reverses_id, is_reversed } = movement;
  const change = `${SIGNS[Math.sign(quantity)] ?? ''}${amountOf(Math.abs(quantity), unit)}`;
  const [reverse, busy] = useAction(async () => {
    const text = `The ledger keeps the ${change} and gains its opposite.`;
    if (!(await confirmDialog({ title: 'Reverse this movement?', text, action: 'Reverse' })))
      return;
    await post(`api/staff/movements/${id}/reverse`).finally(onSaved);
  });
  const origin = format.label(source);

  return html`<li>
    <strong class=${TONES[Math.sign(quantity)]}>${change}</strong>
    <div class="grow">
      ${reverses_id ? 'Reversal' : format.label(movement.cause)} ${is_reversed && html`<${Badge}>Reversed<//>`}
      <p class="hint">
        ${!reverses_id && html`${proposal_id ? html`<a href=${href(`approvals/${proposal_id}`)}>${origin}</a>` : origin}${' · '}`}
        ${movement.approved_by} · <${Time} value=${movement.created_at} />
      </p>
    </div>
    <span class="muted nowrap" title="Stock afterwards">= ${amountOf(movement.balance, unit)}</span>
    ${
      isOwner &&
      html`<${Button} small kind="ghost" icon="undo" label="Reverse" busy=${busy} onClick=${reverse}
        disabled=${is_reversed || Boolean(reverses_id) || quantity === 0} />`
    }
  </li>`;
}

function Terms({ product, isOwner, onSaved }) {
  const buying = useApi('api/staff/purchasing').data;
  const { values, bind } = useForm(product);
  const field = (name) => ({ ...bind(name), disabled: !isOwner });
  const change = (terms) => post(`api/staff/stock/${product.id}`, terms).then(onSaved);
  const numbers = ['supplier_id', 'unit_cost', 'reorder_at', 'case_size'].map((name) => [
    name,
    numberOrNull(values[name]),
  ]);
  const [save, busy] = useAction(
    () => change({ ...Object.fromEntries(numbers), unit: values.unit || null }),
    'Saved',
  );
  const [forget] = useAction((alias) => change({ forget_alias: alias }), 'Forgotten');
  if (!buying) return null;

  const suppliers = [
    { value: '', label: 'None' },
    ...buying.suppliers.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return html`<${Form} onSubmit=${save}>
    <${Card} title="Buying" footer=${isOwner && html`<${Button} type="submit" busy=${busy}>Save<//>`}>
      <div class="grid">
        <${Field} label="Supplier" options=${suppliers} ...${field('supplier_id')} />
        <${Field} label="Unit cost" ...${DECIMAL} ...${field('unit_cost')} />
        <${Field} label="Reorder at" placeholder=${`${buying.rules.reorder_at} (the shop’s default)`} ...${DECIMAL} ...${field('reorder_at')} />
        <${Field} label="Units in a case" ...${DECIMAL} ...${field('case_size')} />
        <${Field} label="Counted in" options=${UNITS} hint=${product.unit && 'Changing it converts the stock and the cost.'} ...${field('unit')} />
      </div>
      ${
        product.aliases.length > 0 &&
        html`<div class="row"><span class="hint">Known on bills as</span>${product.aliases.map(
          (alias) =>
            html`<${Button} small icon="x" title="Forget this name" disabled=${!isOwner} onClick=${() => forget(alias)}>${alias}<//>`,
        )}</div>`
      }
    <//>
  <//>`;
}

export function History({ id, before, isOwner }) {
  const one = useApi(`api/staff/stock/${id}`, { query: { before } });
  const [counting, setCounting] = useState(false);
  const count =
    isOwner &&
    one.data &&
    html`<${Button} kind="primary" icon="pencil" onClick=${() => setCounting(true)}>Count<//>`;

  return html`<${Page} narrow title=${one.data?.name ?? 'Stock'} subtitle=${one.data?.sku} back=${href('stock')} actions=${count}>
    <${Loaded} of=${one}>${(product) => html`
      <div class="grid stock-figures">
        <${Stat} label="In stock" value=${amountOf(product.stock, product.unit)} hint=${product.stock == null && 'Never counted'} />
        <${Stat} label="On order" value=${amountOf(product.on_order, product.unit)} hint=${product.expected_on && `Due ${format.date(product.expected_on)}`} />
        <${Stat} label="Missed sales" value=${product.lost_demand} hint=${product.waiting > 0 ? `${product.waiting} waiting for a mail` : 'Last 90 days'} />
      </div>
      <${Card} flush title="History" subtitle=${product.movements.length === 0 && 'No movements yet.'}>
        <ul class="stock-list">${product.movements.map(
          (movement) =>
            html`<${Movement} key=${movement.id} movement=${movement} unit=${product.unit} isOwner=${isOwner} onSaved=${one.reload} />`,
        )}</ul>
        <${Pager} onPrevious=${before && (() => history.back())} onNext=${product.next && (() => navigate(`stock/${id}`, { before: product.next }))} />
      <//>
      <${Terms} key=${product.unit} product=${product} isOwner=${isOwner} onSaved=${one.reload} />
      ${counting && html`<${CountDialog} product=${product} onSaved=${one.reload} onClose=${() => setCounting(false)} />`}`}<//>
  <//>`;
}
