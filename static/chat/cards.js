// An answer with its products as cards. Pictures and links come from the cards, never the text.

import { Markdown } from '../lib/markdown.js';
import { Badge, html, Icon, useState } from '../lib/ui.js';

/**
 * @typedef {object} ProductCard
 * @property {string} title
 * @property {string | null} url
 * @property {string | null} image_url
 * @property {string | null} price
 * @property {string | null} highest_price
 * @property {string | null} regular_price
 * @property {'in_stock' | 'backorder' | 'out_of_stock'} availability
 */

const AVAILABILITY = {
  in_stock: ['success', 'In stock'],
  backorder: ['warning', 'On backorder'],
  out_of_stock: ['neutral', 'Out of stock'],
};

/** A line such as "- **[Teapot](address)**: £20, in stock". */
const HEADED_LINE = /^(?:[-*] |\d+\. )?\*\*(?:\[(.+?)\]\(\S+\)|(.+?))\*\*(?::| [-–—]) +(.+)$/;

/** Its first sentence, if that is plain text, and the rest. */
const FIRST_SENTENCE = /^([^*_[`]+?)\. +(.+)$/;

/** @param {string | null} address */
const webAddress = (address) => (address && /^https?:\/\//i.test(address) ? address : undefined);

function Picture({ address }) {
  const [isBroken, setBroken] = useState(false);
  const picture = html`<img referrerpolicy="no-referrer" loading="lazy" alt="" src=${address}
    onError=${() => setBroken(true)} />`;
  return html`<span class="product-picture">
    ${address && !isBroken ? picture : html`<${Icon} name="shopping-bag" size=${20} />`}
  </span>`;
}

/** @param {{card: ProductCard}} props */
function Terms({ card: { price, highest_price, regular_price, availability } }) {
  const [tone, label] = AVAILABILITY[availability];
  const former = html`<s class="muted"><span class="visually-hidden">was </span>${regular_price}</s>`;
  return html`<p class="product-terms">
    ${price && html`<span>${highest_price === price ? price : `${price} – ${highest_price}`}</span>`}
    ${regular_price && former}
    <${Badge} tone=${tone}>${label}<//>
  </p>`;
}

/** @param {{card: ProductCard, words?: string}} props `words` is what the answer says of it. */
function Card({ card, words }) {
  const link = webAddress(card.url);
  const anchor = html`<a href=${link} target="_blank" rel="noopener noreferrer">${card.title}</a>`;
  const saysPrice = words && (!card.price || words.replaceAll('\\', '').includes(card.price));
  const leadsWithPrice = card.price && words?.replaceAll('\\', '').startsWith(card.price);
  const [, terms, about] = (leadsWithPrice && FIRST_SENTENCE.exec(words ?? '')) || [];
  return html`<div class="product-card" role="group" aria-label=${card.title}>
    <${Picture} address=${webAddress(card.image_url)} />
    <div class="grow">
      <strong>${link ? anchor : card.title}</strong>
      ${!saysPrice && html`<${Terms} card=${card} />`}
      ${words && html`<${Markdown} text=${terms ?? words} />`}
    </div>
    ${link && html`<${Icon} name="external-link" size=${14} />`}
    ${about && html`<div class="product-about muted"><${Markdown} text=${about} /></div>`}
  </div>`;
}

/**
 * A line that is headed by a product becomes its card, so that nothing is said twice. The other
 * cards follow the text.
 * @param {string} text @param {ProductCard[]} cards
 */
function weave(text, cards) {
  const left = new Set(cards);
  /** @type {{card?: ProductCard, words?: string}[]} */
  const parts = [];
  const lines = text.split('\n');
  for (const [at, line] of lines.entries()) {
    const [, linked, plain, words] = HEADED_LINE.exec(line) ?? [];
    const title = (linked ?? plain)?.replace(/\\(.)/g, '$1');
    const goesOn = /^\s+\S/.test(lines[at + 1] ?? '');
    const card = !goesOn && [...left].find((each) => each.title === title);
    const last = parts.at(-1);
    if (card) {
      left.delete(card);
      parts.push({ card, words });
    } else if (last && !last.card) last.words += `\n${line}`;
    else if (line.trim()) parts.push({ words: line });
  }
  return [...parts, ...[...left].map((card) => ({ card, words: undefined }))];
}

/** @param {{text: string, cards?: ProductCard[]}} props */
export function Answer({ text, cards = [] }) {
  if (cards.length === 0) return html`<${Markdown} text=${text} />`;
  return html`<div class="with-cards">
    ${weave(text, cards).map(({ card, words }) =>
      card ? html`<${Card} card=${card} words=${words} />` : html`<${Markdown} text=${words} />`,
    )}
  </div>`;
}
