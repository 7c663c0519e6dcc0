// Getting the shop's data in, keeping it current, and getting it out again.

import {
  Button,
  Card,
  classes,
  Empty,
  FileButton,
  html,
  navigate,
  Page,
  Tabs,
  url,
  useState,
} from '../../lib/ui.js';
import { Review } from './imports/review.js';
import { Sources } from './imports/sources.js';

export const stylesheet = 'imports.css';

const KINDS = [
  {
    value: 'products',
    label: 'Products',
    hint: 'An export from Shopify or WooCommerce, a price list or a stock count.',
  },
  {
    value: 'orders',
    label: 'Orders',
    hint: 'An export of orders, or just order numbers with their tracking numbers.',
  },
  { value: 'faq', label: 'FAQ', hint: 'A column of questions and a column of answers.' },
];

function DropZone({ hint, onFile }) {
  const [isOver, setOver] = useState(false);
  const onDrag = (event) => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop' && event.dataTransfer.files[0]) onFile(event.dataTransfer.files[0]);
  };
  const button = html`<${FileButton} kind="primary" accept=".csv,.xlsx,.tsv,.txt,.json,.jsonl"
    onFile=${onFile}>Choose a file<//>`;
  return html`<div class=${classes('import-drop', isOver && 'over')} onDragOver=${onDrag}
    onDragLeave=${onDrag} onDrop=${onDrag}>
    <${Empty} icon="upload" title="Drop a CSV, Excel or JSON file here" action=${button}>
      ${hint} You will see a preview before anything is saved.
    <//>
  </div>`;
}

/** @param {import('../shell.js').ScreenProps} props */
export default function Imports({ shop: { currency }, query }) {
  const [file, setFile] = useState(/** @type {File | null} */ (null));
  const { value: kind, label, hint } = KINDS.find(({ value }) => value === query.kind) ?? KINDS[0];

  if (file) {
    return html`<${Page} title="Import" subtitle=${label}>
      <${Review} key=${kind} ...${{ kind, file, currency }} onClose=${() => setFile(null)} />
    <//>`;
  }
  const download = (each) =>
    html`<${Button} icon="download" href=${url(`api/staff/exports/${each.value}`)}>${each.label}<//>`;
  return html`<${Page} narrow title="Import">
    <${Card}>
      <${Tabs} label="What to import" options=${KINDS} value=${kind}
        onValue=${(value) => navigate('imports', { kind: value }, { replace: true })} />
      <${DropZone} hint=${hint} onFile=${setFile} />
    <//>
    <${Sources} />
    <${Card} title="Export" subtitle="Everything, as CSV that you can edit and import again.">
      <div class="row">${KINDS.map(download)}</div>
    <//>
  <//>`;
}
