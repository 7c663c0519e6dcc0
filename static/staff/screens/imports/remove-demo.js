// The checklist's step that removes the demo shop.

import { Button, confirmDialog, html, post, Switch, useAction, useState } from '../../../lib/ui.js';

/** @param {{shop: any, onSaved: () => unknown}} props */
export function RemoveDemo({ shop, onSaved }) {
  const [withChats, setWithChats] = useState(false);
  const [remove, busy] = useAction(
    () => post('api/staff/demo/remove', { delete_conversations: withChats }).then(onSaved),
    'The demo data is gone',
  );
  const question = {
    title: 'Remove the demo data?',
    text: withChats
      ? 'The demo’s products, orders and FAQ are deleted for good, and so are the chats and tickets so far, even a real customer’s.'
      : 'The demo’s products, orders and FAQ are deleted for good. What you added stays, and so do all chats and tickets.',
    action: 'Remove',
    danger: true,
  };
  if (!shop.is_demo) return html`<p class="muted">This shop holds no demo data.</p>`;
  return html`<${Switch} label="Also delete the chats and tickets so far" value=${withChats} onValue=${setWithChats}
      hint="Keeps your trials out of the reports. Leave it off if a real customer may have written." />
    <div>
      <${Button} kind="primary" icon="trash" busy=${busy}
        onClick=${async () => (await confirmDialog(question)) && remove()}>Remove demo data<//>
    </div>`;
}
