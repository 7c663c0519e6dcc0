// Holds a chat back until the shop's name and colour are known.

import { applyBrand, Failure, html, useApi, useLayoutEffect, usePoll } from '../lib/ui.js';

/** @param {{children: (shop: any) => any}} props */
export function WithShop({ children }) {
  const { data: shop, error, reload } = useApi('api/shop');
  usePoll(reload, error && 5000);
  useLayoutEffect(() => {
    if (!shop) return;
    applyBrand(shop.colour);
    document.title = `${shop.name} support`;
  }, [shop]);
  if (shop) return children(shop);
  return error && html`<${Failure} error=${error} onRetry=${reload} />`;
}
