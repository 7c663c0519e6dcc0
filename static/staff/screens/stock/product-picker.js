// Choosing a product from a catalogue of any size.

import {
  Button,
  Dialog,
  html,
  Loaded,
  SearchBox,
  useApi,
  useDebounced,
  useState,
} from '../../../lib/ui.js';
import { amountOf } from './wording.js';

/**
 * With `onCreate`, the search text can become a new product instead.
 * @param {{hint?: string, onPick: (product: any) => void, onCreate?: (name: string) => void,
 *   onClose: () => void}} props
 */
export function ProductPicker({ hint = '', onPick, onCreate, onClose }) {
  const [text, setText] = useState(hint);
  const found = useApi('api/staff/stock', { query: { q: useDebounced(text) } });
  const create =
    onCreate &&
    text.trim() &&
    html`<${Button} icon="plus" onClick=${() => onCreate(text.trim())}>Add as a new product<//>`;

  return html`<${Dialog} title="Choose a product" onClose=${onClose} footer=${create}>
    <${SearchBox} label="Name or SKU" value=${text} onValue=${setText} maxlength="200" />
    <${Loaded} of=${found}>${({ products }) =>
      products.length === 0
        ? html`<p class="muted">No product has that name.</p>`
        : html`<div class="picker-list">${products.slice(0, 20).map(
            (
              product,
            ) => html`<button type="button" key=${product.id} onClick=${() => onPick(product)}>
              <span class="grow">${product.name}</span>
              <span class="hint">${amountOf(product.stock, product.unit)}</span>
            </button>`,
          )}</div>`}<//>
  <//>`;
}
