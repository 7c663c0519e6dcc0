// Each view of the schema `report`: what it holds, and its CSV file.

import { Button, Card, Facts, html, Loaded, url, useAction } from '../../../lib/ui.js';

/** Fetched before it is saved, so that a refusal is shown and not saved in its place. */
async function download(name, period) {
  const reply = await fetch(url(`api/staff/reports/${name}`, period));
  if (!reply.ok) throw new Error((await reply.json()).error);
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}

function View({ view: { name, about, dated_by, columns }, period, mayExport }) {
  const [save, busy] = useAction(() => download(name, period));
  const meanings = columns.map((each) => [
    html`<code>${each.name}</code>`,
    each.about ?? html`<span class="muted">${each.type}</span>`,
  ]);
  return html`<div class="report-view">
    <details class="grow">
      <summary>
        <strong>${name}</strong>
        <span class="hint">${about}${!dated_by && ' The period does not apply.'}</span>
      </summary>
      <${Facts} items=${meanings} />
    </details>
    ${
      mayExport &&
      html`<${Button} small icon="download" label="Export ${name}" busy=${busy}
        onClick=${save}>CSV<//>`
    }
  </div>`;
}

/** @param {Record<string, any>} props */
export function Views({ resource, period, user }) {
  const mayExport = user.role === 'owner';
  const subtitle = `Open one to see its columns.${mayExport ? '' : ' Only an owner may export.'}`;
  const list = ({ views }) => html`<${Card} flush title="Views" subtitle=${subtitle}>
    ${views.map((view) => html`<${View} key=${view.name} ...${{ view, period, mayExport }} />`)}
  <//>`;
  return html`<${Loaded} of=${resource}>${list}<//>`;
}
