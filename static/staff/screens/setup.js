// The first-run checklist: from the demo to a live shop.

import {
  Badge,
  Button,
  Card,
  classes,
  format,
  href,
  html,
  Icon,
  Loaded,
  Notice,
  Page,
  post,
  useAction,
  useApi,
  useState,
} from '../../lib/ui.js';
import { RemoveDemo } from './imports/remove-demo.js';
import { SearchStatus } from './knowledge/search-status.js';
import { ModelResult, NoModel } from './settings/model-form.js';
import { ShopForm } from './settings/shop-form.js';
import { WidgetForm } from './settings/widget-form.js';

export const stylesheet = ['settings.css', 'setup.css'];

function Hours() {
  return html`<div><${Button} kind="primary" href=${href('hours')}>Set opening hours<//></div>`;
}

function Connect() {
  return html`<div class="row">
    <${Button} kind="primary" icon="link" href=${href('platform')}>Connect WooCommerce or Shopify<//>
    <${Button} icon="upload" href=${href('imports')}>Import a file<//>
  </div>`;
}

function TestModel({ tick, stay, onSaved }) {
  const [models, setModels] = useState(/** @type {any[] | null} */ (null));
  const [test, busy] = useAction(async () => {
    stay();
    const result = await post('api/staff/model/test');
    setModels(result.models);
    if (result.models.some(({ ok }) => ok)) await tick();
  });
  const goOn = html`<${Button} small onClick=${() => tick().then(onSaved)}>Go on without one<//>`;
  return html`${models?.map((model) => html`<${ModelResult} model=${model} />`)}
    ${models?.length === 0 && html`<${NoModel} action=${goOn} />`}
    <div><${Button} kind="primary" icon="zap" busy=${busy} onClick=${test}>Run the test<//></div>`;
}

const STEPS = [
  {
    name: 'import',
    title: 'Connect your shop',
    about:
      'WooCommerce or Shopify keeps products, orders and policies current. Any other shop imports files.',
    View: Connect,
  },
  {
    name: 'details',
    title: 'Name your shop',
    about: 'Its name, colour, currency and time zone.',
    View: ShopForm,
  },
  {
    name: 'hours',
    title: 'Set your hours',
    about: 'Due times follow them, and customers are told when you open.',
    View: Hours,
  },
  {
    name: 'demo',
    title: 'Remove the demo data',
    about: 'So that the agent speaks only of your shop.',
    View: RemoveDemo,
  },
  {
    name: 'model',
    title: 'Test the model',
    about: 'Plays one short conversation with each configured model.',
    View: TestModel,
  },
  {
    name: 'widget',
    title: 'Put the chat on your site',
    about: 'Allow your site, then paste one tag into it.',
    View: WidgetForm,
  },
];

function Step({
  step: { name, title, about, View },
  number,
  done,
  skipped,
  open,
  onOpen,
  onChange,
  ...rest
}) {
  const [tick] = useAction(async (how) => {
    await post(`api/staff/setup/${name}`, { skipped: how === 'skip' });
    await onChange();
  });
  const stay = () => onOpen(name);
  const skip = () => tick('skip').then(() => onOpen(undefined));
  // Saving moves on to the next step, except in the last: its tag is still to be copied.
  const onSaved = async () => {
    onOpen(name === 'widget' ? name : undefined);
    await onChange();
  };
  return html`<li class=${classes('setup-step', done && 'done')}>
    <button type="button" aria-expanded=${open} onClick=${() => onOpen(open ? null : name)}>
      <span class="setup-mark">${done ? html`<${Icon} name="check" size=${14} />` : number}</span>
      <span class="grow"><strong>${title}</strong><span class="hint">${about}</span></span>
      ${done && html`<span class="visually-hidden">Done</span>`}
      ${skipped && html`<${Badge} tone="warning">Skipped<//>`}
      <${Icon} name="chevron-down" />
    </button>
    ${
      open &&
      html`<div class="stack">
        <${View} ...${{ ...rest, onSaved, tick, stay }} />
        ${!done && !skipped && html`<${Button} class="setup-skip" kind="ghost" onClick=${skip}>Skip<//>`}
      </div>`
    }
  </li>`;
}

function Checklist({ steps, skipped, ...rest }) {
  // Undefined follows the first step still to do; null closes them all.
  const [chosen, onOpen] = useState(/** @type {string | null | undefined} */ (undefined));
  const left = STEPS.filter(({ name }) => !steps[name]);
  const current = chosen === undefined ? left[0]?.name : chosen;
  const done = STEPS.length - left.length - skipped.length;
  const inbox = html`<${Button} small href=${href('inbox')}>Go to the inbox<//>`;
  const demoStays = skipped.includes('demo') && ' Customers are still answered from the demo data.';
  const end = skipped.length
    ? html`<${Notice} tone="warning" action=${inbox}>You skipped ${format.plural(skipped.length, 'step')}.${demoStays}<//>`
    : html`<${Notice} tone="success" action=${inbox}>Every step is done.<//>`;

  return html`${left.length === 0 && end}
    <div class="setup-progress">
      <progress aria-label="Steps done" max=${STEPS.length} value=${done} />
      <${Badge} tone="brand">${done} of ${STEPS.length} done<//>
    </div>
    <${Card} flush>
      <ol class="setup-steps">
        ${STEPS.map(
          (step, index) => html`<${Step} key=${step.name} number=${index + 1}
            done=${steps[step.name] && !skipped.includes(step.name)} skipped=${skipped.includes(step.name)}
            open=${step.name === current} ...${{ step, onOpen, ...rest }} />`,
        )}
      </ol>
    <//>`;
}

/** @param {import('../shell.js').ScreenProps} props */
export default function Setup({ shop, refresh }) {
  const setup = useApi('api/staff/setup');
  const stored = useApi('api/staff/settings');
  const onChange = () => Promise.all([setup.reload(), stored.reload(), refresh()]);
  const checklist = ({ steps, skipped }) => html`<${Loaded} of=${stored}>
    ${(settings) => html`<${Checklist} ...${{ steps, skipped, settings, shop, onChange }} />`}
  <//>`;
  return html`<${Page} narrow title="Get started" subtitle="Six steps from here to a live shop.">
    <${SearchStatus} />
    <${Loaded} of=${setup}>${checklist}<//>
    <${Card} title="Also worth doing"
      subtitle="The agent can answer from your own help pages, and draft replies to your mail.">
      <div class="row">
        <${Button} icon="file-text" href=${href('knowledge/pages')}>Add your pages<//>
        <${Button} icon="mail" href=${href('mailbox')}>Set up mail<//>
      </div>
    <//>
  <//>`;
}
