// The shop's own pages: adding them, seeing what was read from each, and removing them.

import {
  Badge,
  Button,
  Card,
  confirmDialog,
  Dialog,
  Empty,
  Form,
  format,
  html,
  Input,
  Loaded,
  Notice,
  post,
  request,
  Time,
  toast,
  useAction,
  useApi,
  usePoll,
  useRef,
  useState,
} from '../../../lib/ui.js';

/**
 * @typedef {{id: number, source: string, origin: string, title?: string, url?: string,
 *   sitemap_id?: number, read_at?: string, failure?: string, is_pending: boolean,
 *   is_excluded: boolean, blocks: number}} ShopPage
 */

const MAX_BYTES = 10 * 2 ** 20;

/** @param {ShopPage} page */
const nameOf = (page) => (page.origin === 'sitemap' ? 'Sitemap' : (page.title ?? page.source));

/** @param {File[]} files @returns {Promise<string[]>} what went wrong */
async function upload(files) {
  const faults = [];
  for (const file of files) {
    try {
      if (file.size > MAX_BYTES) throw new Error('A page may be at most 10 MiB.');
      await request('api/staff/imports/pages/file', { body: file, query: { name: file.name } });
    } catch (error) {
      faults.push(`${file.name}: ${error.message}`);
    }
  }
  return faults;
}

/** @param {{onAdded: () => unknown}} props */
function Add({ onAdded }) {
  const [address, setAddress] = useState('');
  const [faults, setFaults] = useState(/** @type {string[]} */ ([]));
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [add, isAdding] = useAction(async () => {
    await post('api/staff/pages', { url: address });
    setAddress('');
    await onAdded();
  });
  const [send, isSending] = useAction(async (files) => {
    const failed = await upload(files);
    setFaults(failed);
    await onAdded();
    if (files.length > failed.length)
      toast(`${format.plural(files.length - failed.length, 'file')} read`);
  });
  const onPick = ({ currentTarget: input }) => {
    send([...input.files]);
    input.value = '';
  };

  return html`<${Card} title="Add pages"
    subtitle="An address is read again every day. Files may be HTML, Markdown, text or PDF.">
    <${Form} class="page-add" onSubmit=${add}>
      <${Input} aria-label="Address of a page or a sitemap" inputmode="url" required
        placeholder="Address of a page or a sitemap" value=${address} onValue=${setAddress} />
      <${Button} kind="primary" type="submit" busy=${isAdding}>Add<//>
      <${Button} icon="upload" busy=${isSending} onClick=${() => picker.current?.click()}>Upload files<//>
      <input ref=${picker} type="file" hidden multiple onChange=${onPick}
        accept=".html,.htm,.xhtml,.md,.markdown,.txt,.pdf" />
    <//>
    ${faults.length > 0 && html`<${Notice} tone="danger">${faults.map((fault) => html`<p>${fault}</p>`)}<//>`}
  <//>`;
}

/** @param {{blocks: {heading?: string, section?: string, kind: string, text: string}[]}} props */
function Reading({ blocks }) {
  const pathOf = (block) => [block?.section, block?.heading].filter(Boolean).join(' > ');
  const show = (block, index) => html`
    ${pathOf(block) !== pathOf(blocks[index - 1]) && (pathOf(block) ? html`<h3>${pathOf(block)}</h3>` : html`<hr />`)}
    <p class="page-${block.kind}">${block.text}</p>`;
  return html`<div class="page-reading">${blocks.map(show)}</div>`;
}

/** @param {{page: ShopPage, isOwner: boolean, onChange: () => unknown, onClose: () => void}} props */
function Details({ page, isOwner, onChange, onClose }) {
  const reading = useApi(`api/staff/pages/${page.id}`);
  const [act, busy] = useAction(async (action) => {
    await post(`api/staff/pages/${page.id}/${action}`);
    await onChange();
    onClose();
  });
  const remove = async () => {
    const text = `The agent will stop answering from ${page.origin === 'sitemap' ? 'the pages that it lists' : 'it'}.`;
    const question = { title: `Remove “${nameOf(page)}”?`, text, action: 'Remove', danger: true };
    if (await confirmDialog(question)) act('remove');
  };
  const canRefresh = page.is_excluded || page.origin === 'address' || page.origin === 'sitemap';
  const footer =
    isOwner &&
    html`${!page.is_excluded && html`<${Button} kind="danger" disabled=${busy} onClick=${remove}>Remove<//>`}
      ${
        canRefresh &&
        html`<${Button} icon="refresh-cw" busy=${busy} onClick=${() => act('refresh')}>
          ${page.is_excluded ? 'Use it again' : 'Read it again'}
        <//>`
      }`;
  const kept = page.blocks > 0 && ' The agent still uses the text below.';

  return html`<${Dialog} wide title=${nameOf(page)} onClose=${onClose} footer=${footer}>
    <p class="hint page-source">
      ${page.url ? html`<a href=${page.url} target="_blank" rel="noreferrer">${page.url}</a>` : page.source}
      ${page.read_at && html` · Last read: <${Time} value=${page.read_at} />`}
    </p>
    ${page.failure && html`<${Notice} tone="warning">${page.failure}${kept}<//>`}
    <${Loaded} of=${reading}>${({ blocks }) => html`<${Reading} blocks=${blocks} />`}<//>
  <//>`;
}

/** @param {ShopPage} page @param {ShopPage[]} pages */
function stateOf(page, pages) {
  if (page.is_excluded) return html`<${Badge}>Removed<//>`;
  if (page.failure)
    return html`<${Badge} tone="warning">${page.read_at ? 'Not refreshed' : 'Failed'}<//>`;
  if (page.is_pending) return html`<${Badge} tone="info">Reading…<//>`;
  const listed = () => pages.filter((each) => each.sitemap_id === page.id).length;
  return html`<span class="hint nowrap">
    ${page.origin === 'sitemap' ? format.plural(listed(), 'page') : format.plural(page.blocks, 'passage')}
  </span>`;
}

/** @param {{pages: ShopPage[], isOwner: boolean, onChange: () => unknown}} props */
export function Pages({ pages, isOwner, onChange }) {
  const [openId, setOpenId] = useState(0);
  const open = pages.find(({ id }) => id === openId);
  usePoll(onChange, pages.some((page) => page.is_pending) && 1500);

  const row = (page) => html`<li key=${page.id}>
    <button type="button" onClick=${() => setOpenId(page.id)}>
      <span class="grow">
        <strong class="faq-answer">${nameOf(page)}</strong>
        <span class="muted faq-answer">${page.failure ?? page.url ?? page.source}</span>
      </span>
      ${stateOf(page, pages)}
    </button>
  </li>`;
  const empty = html`<${Card}><${Empty} icon="file-text" title="No pages yet">
    The agent can answer from your delivery, returns and help pages, and link to them.
  <//><//>`;

  return html`${isOwner && html`<${Add} onAdded=${onChange} />`}
    ${pages.length ? html`<${Card} flush><ul class="faq-list">${pages.map(row)}</ul><//>` : empty}
    ${open && html`<${Details} page=${open} ...${{ isOwner, onChange }} onClose=${() => setOpenId(0)} />`}`;
}
