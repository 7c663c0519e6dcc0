// The sites that may show the widget, and its tag.

import {
  Button,
  CopyBox,
  Form,
  html,
  Icon,
  Input,
  post,
  url,
  useAction,
  useState,
} from '../../../lib/ui.js';

/** People paste any page of their site, or type its bare name. @param {string} typed */
function toOrigin(typed) {
  try {
    return new URL(typed.includes('://') ? typed : `https://${typed}`).origin;
  } catch {
    return typed;
  }
}

/** @param {{settings: Record<string, any>, onSaved: () => unknown}} props */
export function WidgetForm({ settings: { widget_origins: origins }, onSaved }) {
  const [typed, setTyped] = useState('');
  const [save, busy] = useAction(async (widget_origins) => {
    await post('api/staff/settings', { widget_origins });
    setTyped('');
    await onSaved();
  }, 'Allowed sites saved');

  const site = (origin) => html`<li key=${origin}>
    <${Icon} name="globe" /><span class="grow truncate">${origin}</span>
    <${Button} kind="ghost" small icon="trash" label="Remove ${origin}" disabled=${busy}
      onClick=${() => save(origins.filter((each) => each !== origin))} />
  </li>`;

  return html`<div class="field">
      <label for="new-site">Allowed sites</label>
      ${origins.length > 0 && html`<ul class="sites">${origins.map(site)}</ul>`}
      <${Form} class="add-site" onSubmit=${() => save([...origins, toOrigin(typed.trim())])}>
        <${Input} id="new-site" required inputmode="url" placeholder="https://shop.example.com"
          value=${typed} onValue=${setTyped} />
        <${Button} type="submit" icon="plus" busy=${busy}>Allow<//>
      <//>
      <p class="hint">
        The widget appears only on these. With and without “www” are two sites.
      </p>
    </div>
    <div class="field">
      <h3>Tag</h3>
      <${CopyBox} text=${`<script src="${url('widget.js')}" async></script>`} />
      <p class="hint">
        Paste it into every page: theme.liquid on Shopify, the theme’s footer on WordPress.
      </p>
    </div>`;
}
