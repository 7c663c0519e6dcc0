// One file's way in: a preview, the choices that settle what is unclear, and the import.

import {
  Button,
  Card,
  confirmDialog,
  Field,
  format,
  href,
  html,
  Input,
  Notice,
  Stat,
  Switch,
  Table,
  useLayoutEffect,
  useState,
} from '../../../lib/ui.js';
import { ORDER_COLUMNS, productColumns, STATUS_OPTIONS } from '../catalogue/columns.js';
import { useUpload } from './upload.js';

const options = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));

/** What the server may need to be told, by the name of its query parameter. */
const QUESTIONS = {
  dates: {
    label: 'How are dates written?',
    options: options({ dmy: 'Day first: 31/01/2025', mdy: 'Month first: 01/31/2025' }),
  },
  decimal: {
    label: 'How are numbers written?',
    options: options({ point: 'Decimal point: 1,234.56', comma: 'Decimal comma: 1.234,56' }),
  },
  encoding: {
    label: 'How was the file saved?',
    options: options({
      'windows-1252': 'Excel, Western European',
      'windows-1250': 'Excel, Central European',
      'windows-1251': 'Excel, Cyrillic',
      'utf-16': 'Unicode text (UTF-16)',
      macintosh: 'Macintosh',
      cp932: 'Japanese (Shift JIS)',
      gb18030: 'Chinese (GB)',
      cp949: 'Korean',
    }),
  },
};

const REPLACING = {
  products: 'Products that the file lacks are hidden from customers.',
  orders: 'Orders that the file lacks are deleted.',
  faq: 'Entries that the file lacks are deleted.',
};

const FAQ_COLUMNS = [
  { title: 'Question', key: 'question' },
  { title: 'Answer', key: 'answer' },
];

function Progress({ stage, share, isPreview }) {
  const label = format.label(isPreview && stage === 'saving' ? 'checking' : stage);
  return html`<div class="stack" role="status">
    <span>${label}… ${share > 0 && format.percent(share)}</span>
    <progress aria-label=${label} ...${share > 0 && { value: share }} />
  </div>`;
}

/** The open question, and those already answered, so that an answer can be changed. */
function Questions({ report: { needs, value, sheets }, choices, choose }) {
  const ask = (label, answers, answer, onValue) =>
    html`<${Field} key=${label} label=${label} value=${answer} onValue=${onValue}
      options=${[{ value: '', label: 'Choose…' }, ...answers]} />`;
  const words = new Set([...Object.keys(choices.status), ...(needs === 'status' ? [value] : [])]);
  const fields = [
    ...(sheets ? [ask('Which sheet?', sheets, choices.sheet, (sheet) => choose({ sheet }))] : []),
    ...Object.entries(QUESTIONS)
      .filter(([name]) => name === needs || choices[name])
      .map(([name, q]) => ask(q.label, q.options, choices[name], (to) => choose({ [name]: to }))),
    ...[...words].map((word) =>
      ask(`What does “${word}” mean?`, STATUS_OPTIONS, choices.status[word], (to) =>
        choose({ status: { ...choices.status, [word]: to } }),
      ),
    ),
  ];
  return fields.length > 0 && html`<div class="grid">${fields}</div>`;
}

function Columns({ report: { columns, fields, type }, choices, choose }) {
  const isListed = ({ field }) => !field || fields.some(({ value }) => value === field);
  const assign = (name, field) => {
    // Several columns of stock add up. Any other field has one column.
    const mayRepeat = !field || field === 'stock';
    const others = Object.entries(choices.map).filter(([, taken]) => mayRepeat || taken !== field);
    choose({ map: { ...Object.fromEntries(others), [name]: field } });
  };
  const picker = ({ name, field }) =>
    html`<${Input} aria-label="Read ${name} as" value=${field} onValue=${(to) => assign(name, to)}
      options=${[{ value: '', label: 'Leave out' }, ...fields]} />`;
  const read = columns.filter(({ field }) => field).length;

  return html`<details class="card import-columns"
    open=${type === 'error' || Object.keys(choices.map).length > 0}>
    <summary>Columns <span class="hint">${read} of ${columns.length} are read</span></summary>
    <${Table} rows=${columns.filter(isListed)} columns=${[
      { title: 'In the file', key: 'name' },
      { title: 'Example', key: 'example' },
      { title: 'Read as', cell: picker },
    ]} />
  </details>`;
}

function Outcome({ report, currency }) {
  const columns = { products: productColumns(currency), orders: ORDER_COLUMNS, faq: FAQ_COLUMNS };
  const counts = { New: 'added', Changed: 'updated', Unchanged: 'unchanged', Removed: 'removed' };
  const notes = report.notes.map((note) => html`<p>${note}</p>`);
  return html`
    <div class="grid stats">
      ${Object.entries(counts).map(
        ([label, key]) => html`<${Stat} label=${label} value=${format.number(report[key])} />`,
      )}
    </div>
    ${notes.length > 0 && html`<${Notice}>${notes}<//>`}
    <${Card} flush title=${report.dry_run ? 'How the first few will look' : 'The first few'}>
      <${Table} rows=${report.sample} columns=${columns[report.kind]} />
    <//>`;
}

/** @param {{kind: string, file: File, currency: string, onClose: () => void}} props */
export function Review({ kind, file, currency, onClose }) {
  const [choices, setChoices] = useState({ map: {}, status: {}, replace: false });
  const choose = (more) => setChoices({ ...choices, ...more });
  const { progress, report, run } = useUpload(kind, file);
  const query = {
    ...choices,
    map: JSON.stringify(choices.map),
    status: JSON.stringify(choices.status),
  };
  // Before the next input, so that the form is locked and no second preview overlaps this one.
  useLayoutEffect(() => void run({ ...query, dry_run: true }), [choices]);

  const isGood = report?.type === 'done';
  const isSaved = isGood && !report.dry_run;
  const save = async () => {
    const warning = {
      title: `Remove ${format.number(report.removed)} that the file lacks?`,
      text: REPLACING[kind],
      action: 'Import and remove',
      danger: true,
    };
    if (!choices.replace || !report.removed || (await confirmDialog(warning))) run(query);
  };

  const list = href(kind === 'faq' ? 'knowledge' : kind);
  const footer = isSaved
    ? html`<${Button} onClick=${onClose}>Import another file<//>
      <${Button} kind="primary" href=${list}>See them<//>`
    : html`<${Button} onClick=${onClose}>Cancel<//>
      <${Button} kind="primary" disabled=${!isGood} onClick=${save}>Import<//>`;
  const verdict = isSaved
    ? html`<${Notice} tone="success">The file has been imported.<//>`
    : html`${!isGood && html`<${Notice} tone="danger">${report?.message}<//>`}
      <${Questions} ...${{ report, choices, choose }} />
      <${Switch} label="Replace what is there" hint=${REPLACING[kind]} value=${choices.replace}
        onValue=${(replace) => choose({ replace })} />`;
  const subtitle = !isSaved && !progress && 'This is a preview. Nothing has been saved.';

  return html`<fieldset class="stack import-review" disabled=${Boolean(progress)}>
    <${Card} title=${file.name} subtitle=${subtitle} footer=${report && footer}>
      ${progress || !report ? html`<${Progress} stage="uploading" ...${progress} />` : verdict}
    <//>
    ${isGood && html`<${Outcome} ...${{ report, currency }} />`}
    ${!isSaved && report?.columns?.length > 0 && html`<${Columns} ...${{ report, choices, choose }} />`}
  </fieldset>`;
}
