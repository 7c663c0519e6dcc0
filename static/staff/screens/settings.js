// What the owner can change about the shop and its chat.

import { Card, html, Loaded, Page, post, Switch, useAction, useApi } from '../../lib/ui.js';
import { ModelForm } from './settings/model-form.js';
import { ShopForm } from './settings/shop-form.js';
import { WidgetForm } from './settings/widget-form.js';

export const stylesheet = 'settings.css';

/** @param {import('../shell.js').ScreenProps} props */
export default function Settings({ refresh }) {
  const resource = useApi('api/staff/settings');
  const onSaved = () => Promise.all([resource.reload(), refresh()]);
  const [showTraces] = useAction(
    (shows_traces) => post('api/staff/settings', { shows_traces }).then(onSaved),
    'Settings saved',
  );

  const cards = (settings) => html`
    <${Card} title="Shop" subtitle="Customers see the name and the colour in the chat.">
      <${ShopForm} ...${{ settings, onSaved }} />
    <//>
    <${Card} title="Widget" subtitle="A chat button on your own site.">
      <${WidgetForm} ...${{ settings, onSaved }} />
    <//>
    <${Card} title="Language model" subtitle="It words the answers, from what the search finds.">
      <${ModelForm} />
    <//>
    <${Card} title="Chat page">
      <${Switch} label="Show the agent’s work to customers" value=${settings.shows_traces}
        onValue=${showTraces}
        hint="Adds the model picker, the trace and the tool calls. The widget never shows them." />
    <//>`;
  return html`<${Page} narrow title="Settings"><${Loaded} of=${resource}>${cards}<//><//>`;
}
