// What approving a customer's request will do in the shop's platform.

import { Field, format, html, Notice } from '../../../lib/ui.js';

const PARTS = [
  ['address1', 'Street'],
  ['address2', 'Second line'],
  ['city', 'Town'],
  ['region', 'State or county code'],
  ['postcode', 'Postcode'],
  ['country', 'Country code'],
];

function sentence(change, { platform, carries_out, moves_money, refund, currency }) {
  const sum = format.money(refund, currency);
  if (change === 'return') {
    return 'Approving sends your note and the return instructions from Settings. It refunds nothing: do that once the goods are back.';
  }
  if (!carries_out) {
    const task =
      change === 'cancel'
        ? `cancel${refund ? ` and refund ${sum}` : ' and refund it'}`
        : 'change it';
    return `Approving tells the customer, and leaves you a task to ${task} in ${platform}.`;
  }
  const told = `The customer is told once ${platform} confirms it.`;
  if (change === 'address')
    return `Approving sends this address to ${platform}, so check its parts. ${told}`;
  if (moves_money)
    return `Approving cancels the order in ${platform}, restocks it and refunds ${sum}. ${told}`;
  const money = refund
    ? `Its payment method cannot send money back, so you must refund ${sum} yourself.`
    : 'Nothing has been paid.';
  return `Approving cancels the order in ${platform} and restocks it. ${money} ${told}`;
}

/**
 * @param {{change: string, plan: any, isOwner: boolean, address?: Record<string, string>,
 *   onAddress: (address: Record<string, string>) => void}} props
 */
export function Plan({ change, plan, isOwner, address, onAddress }) {
  const field = (
    /** @type {string[]} */ [key, label],
  ) => html`<${Field} label=${label} value=${address?.[key]}
    onValue=${(text) => onAddress({ ...address, [key]: key === 'country' ? text.toUpperCase() : text })} />`;

  return html`<${Notice} tone=${plan.moves_money ? 'warning' : 'info'}>
      ${sentence(change, plan)}
      ${plan.moves_money && !isOwner && html` <strong>Only an owner may approve it.</strong>`}
    <//>
    ${address && html`<div class="grid">${PARTS.map(field)}</div>`}`;
}
