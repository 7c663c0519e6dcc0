// Corrections to a proposal that have not been saved yet. Leaving the screen saves them, and the
// tab keeps them in case that fails or the page is reloaded.

import { recallInTab, rememberInTab } from '../../../lib/storage.js';
import { api, useEffect, useRef, useState } from '../../../lib/ui.js';
import { numberOrNull } from './wording.js';

const keyOf = ({ id }) => `proposal-${id}`;

/** The corrections that this tab holds for the proposal as it now is, or null. */
export function unsavedEdits(proposal) {
  const kept = recallInTab(keyOf(proposal));
  return proposal.status === 'pending' && kept?.revision === proposal.revision ? kept : null;
}

function editsOf({ revision, kind }, { rows, bill }) {
  return {
    revision,
    rows: rows.map((row) => ({
      line_no: row.line_no,
      product_id: row.product_id,
      new_product: row.new_product,
      op: row.op,
      doubt: row.doubt,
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

/** Gives the corrections (or null), a setter, and a function that saves them. */
export function useEdits(proposal) {
  const [edits, setEdits] = useState(() => unsavedEdits(proposal));
  const latest = useRef({ proposal, edits });
  latest.current = { proposal, edits };

  const change = (next) => {
    const kept = next && { ...next, revision: proposal.revision };
    rememberInTab(keyOf(proposal), kept);
    latest.current.edits = kept;
    setEdits(kept);
  };
  const save = () =>
    api(`api/staff/proposals/${proposal.id}`, {
      method: 'PUT',
      body: editsOf(latest.current.proposal, latest.current.edits),
    });
  useEffect(
    () => () => {
      if (latest.current.edits) save().catch(() => {});
    },
    [],
  );
  return { edits, change, save };
}
