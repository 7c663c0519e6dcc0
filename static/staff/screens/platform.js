// The connection to WooCommerce or Shopify.

import { html, Page } from '../../lib/ui.js';
import { Connection } from './platform/connection.js';

export const stylesheet = 'platform/platform.css';

/** @param {import('../shell.js').ScreenProps} props */
export default function Platform({ shop, refresh }) {
  return html`<${Page} narrow title="Connection"
    subtitle="Products, orders and policies stay current, and approvals can act in your shop.">
    <${Connection} shop=${shop} onSaved=${refresh} />
  <//>`;
}
