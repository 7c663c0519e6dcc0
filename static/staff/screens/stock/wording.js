// Words and numbers that the stock screens share.

import { format } from '../../../lib/ui.js';

/** @param {number | null | undefined} quantity @param {string | null} [unit] */
export function amountOf(quantity, unit) {
  return quantity != null && unit
    ? `${format.number(quantity, 3)} ${unit}`
    : format.number(quantity, 3);
}

/** A form's text as a number, or null if it is empty. @param {any} text */
export const numberOrNull = (text) => ((text ?? '') === '' ? null : Number(text));

export const DECIMAL = { type: 'number', min: 0, step: 'any', inputmode: 'decimal' };

const KINDS = {
  stock: { icon: 'boxes', title: ({ input }) => `“${input}”` },
  bill: {
    icon: 'receipt',
    title: ({ detail }) =>
      [format.label(detail.paper ?? 'bill'), detail.supplier].filter(Boolean).join(' from '),
  },
  delivery: { icon: 'truck', title: ({ detail }) => `Delivery for PO-${detail.purchase_order}` },
  reorder: { icon: 'shopping-cart', title: () => 'Reorder draft' },
};

export const hasRows = (proposal) => proposal.kind in KINDS;
export const iconOf = (proposal) => KINDS[proposal.kind]?.icon ?? 'clipboard-check';
export const titleOf = (proposal) =>
  KINDS[proposal.kind]?.title(proposal) ?? format.label(proposal.kind);

export const STATUS_TONES = { pending: 'warning', approved: 'success', rejected: 'danger' };

/** What became of a proposal, as a badge shows it. */
export function statusOf({ status, reversed, detail }) {
  if (reversed)
    return { tone: 'neutral', label: reversed === 'all' ? 'Reversed' : 'Partly reversed' };
  return {
    tone: STATUS_TONES[status],
    label: detail?.stock === 'none' ? 'Filed' : format.label(status),
  };
}

/** "The unit cost goes from 87 to 95", or null if the row leaves it as it is. */
export function costChangeOf({ op, unit_cost, last_cost }) {
  const cost = numberOrNull(unit_cost);
  if (op !== 'add' || !cost || cost === last_cost) return null;
  const from = last_cost == null ? '' : ` from ${format.number(last_cost, 4)}`;
  return `The unit cost changes${from} to ${format.number(cost, 4)}.`;
}

/** "+12", "−3" or "= 15". */
export function changeOf(row) {
  return `${{ add: '+', remove: '−', set: '= ' }[row.op]}${amountOf(row.quantity, row.unit)}`;
}

const SURE = 0.85;

/** Whether the row was matched to its product on a likeness that someone should look at. */
export const isDoubtful = (row) => row.confidence != null && row.confidence < SURE;
