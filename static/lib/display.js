// Pages, cards, badges, tables, and the empty, loading and failed states.

import { html } from '../vendor/preact.js';
import { Button, classes, Icon } from './controls.js';
import { ago, dateTime } from './format.js';
import { useAction } from './hooks.js';

/** @typedef {'neutral' | 'brand' | 'info' | 'success' | 'warning' | 'danger'} Tone */

/**
 * A console screen's frame. `back` is an address.
 * @param {{title: any, subtitle?: any, actions?: any, back?: string, narrow?: boolean,
 *   children?: any}} props
 */
export function Page({ title, subtitle, actions, back, narrow, children }) {
  return html`<div class=${classes('page', narrow && 'narrow')}>
    <header class="page-header">
      ${back && html`<${Button} href=${back} icon="arrow-left" label="Back" />`}
      <div class="grow"><h1>${title}</h1>${subtitle && html`<p class="muted">${subtitle}</p>`}</div>
      ${actions && html`<div class="row">${actions}</div>`}
    </header>
    ${children}
  </div>`;
}

/**
 * `flush` drops the padding, for a table or a list.
 * @param {{title?: any, subtitle?: any, actions?: any, footer?: any, flush?: boolean,
 *   [more: string]: any}} props
 */
export function Card({ title, subtitle, actions, footer, flush, children, ...rest }) {
  const header = html`<header>
    <div class="grow"><h2>${title}</h2>${subtitle && html`<p class="hint">${subtitle}</p>`}</div>
    ${actions}
  </header>`;
  return html`<section ...${rest} class=${classes('card', rest.class)}>
    ${(title || actions) && header}
    <div class=${flush ? 'card-flush' : 'card-body stack'}>${children}</div>
    ${footer && html`<footer>${footer}</footer>`}
  </section>`;
}

/** @param {{tone?: Tone, icon?: string, dot?: boolean, children?: any}} props */
export function Badge({ tone = 'neutral', icon, dot, children }) {
  return html`<span class="badge tone-${tone}">
    ${dot && html`<span class="dot" />`}${icon && html`<${Icon} name=${icon} size=${12} />`}
    ${children}
  </span>`;
}

const NOTICE_ICONS = { success: 'circle-check', warning: 'triangle-alert', danger: 'circle-alert' };

/** @param {{tone?: Tone, icon?: string, action?: any, children?: any}} props */
export function Notice({ tone = 'info', icon, action, children }) {
  return html`<div class="notice tone-${tone}" role=${tone === 'danger' ? 'alert' : 'status'}>
    <${Icon} name=${icon ?? NOTICE_ICONS[tone] ?? 'info'} />
    <div class="grow">${children}</div>
    ${action}
  </div>`;
}

/** A headline figure; put several in a `.grid.stats`. @param {Record<string, any>} props */
export function Stat({ label, value, hint }) {
  return html`<div class="card stat">
    <span class="hint">${label}</span><strong>${value}</strong>
    ${hint && html`<span class="hint">${hint}</span>`}
  </div>`;
}

/** @param {{name?: string, icon?: string}} props */
export function Avatar({ name, icon = 'user' }) {
  const initials = name?.match(/(?<=^|\s)\S/gu)?.slice(0, 2);
  return html`<span class="avatar" aria-hidden="true">
    ${initials?.join('') ?? html`<${Icon} name=${icon} />`}
  </span>`;
}

/** How long ago, with the exact time on hover. @param {{value?: string}} props */
export function Time({ value }) {
  return html`<time dateTime=${value} title=${dateTime(value)}>${ago(value)}</time>`;
}

/** Labelled values; rows without one are left out. @param {{items: [string, any][]}} props */
export function Facts({ items }) {
  const known = items.filter(([, value]) => value || value === 0);
  return html`<dl class="facts">
    ${known.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}
  </dl>`;
}

/** Text to paste elsewhere. @param {{text: string, label?: string}} props */
export function CopyBox({ text, label = 'Copy' }) {
  const [copy] = useAction(async ({ currentTarget }) => {
    getSelection()?.selectAllChildren(currentTarget.previousSibling);
    // The clipboard API is missing on plain HTTP.
    await (navigator.clipboard?.writeText(text) ?? document.execCommand('copy'));
  }, 'Copied');
  return html`<div class="copy-box">
    <pre>${text}</pre><${Button} small icon="copy" onClick=${copy}>${label}<//>
  </div>`;
}

/** @param {{icon?: string, title: string, action?: any, children?: any}} props */
export function Empty({ icon = 'inbox', title, action, children }) {
  return html`<div class="empty">
    <span class="empty-icon"><${Icon} name=${icon} size=${22} /></span>
    <h2>${title}</h2>
    ${children && html`<p class="muted">${children}</p>`}${action}
  </div>`;
}

export function Loading() {
  return html`<div class="loading" role="status" aria-label="Loading"><i /><i /><i /></div>`;
}

/** @param {{error: Error, onRetry?: () => void}} props */
export function Failure({ error, onRetry }) {
  const retry = onRetry && html`<${Button} icon="refresh-cw" onClick=${onRetry}>Try again<//>`;
  return html`<div role="alert">
    <${Empty} icon="circle-alert" title="This could not be loaded" action=${retry}>
      ${error.message}
    <//>
  </div>`;
}

/**
 * Shows a resource from useApi; its child is a function of the data.
 * @param {{of: import('./hooks.js').Resource, children: (data: any) => any}} props
 */
export function Loaded({ of: { data, error, reload }, children }) {
  if (data === undefined) {
    return error ? html`<${Failure} error=${error} onRetry=${reload} />` : html`<${Loading} />`;
  }
  return html`${error && html`<${Notice} tone="warning">${error.message}<//>`}${children(data)}`;
}

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} [key] the member to show, unless there is a `cell`
 * @property {(row: any) => any} [cell]
 * @property {boolean} [numeric]
 */

/**
 * On a phone each row becomes a card. `href` makes the row a link.
 * @param {{columns: Column[], rows: any[], href?: (row: any) => string, empty?: any}} props
 */
export function Table({ columns, rows, href, empty }) {
  if (rows.length === 0) return empty ?? html`<${Empty} title="Nothing here yet" />`;
  const cells = (row) =>
    columns.map(({ title, key = '', cell, numeric }, index) => {
      const value = cell ? cell(row) : (row[key] ?? '–');
      return html`<td data-title=${title} class=${classes(numeric && 'numeric')}>
        <div>
          ${href && index === 0 ? html`<a class="row-link" href=${href(row)}>${value}</a>` : value}
        </div>
      </td>`;
    });
  const headings = columns.map(
    ({ title, numeric }) =>
      html`<th scope="col" class=${classes(numeric && 'numeric')}>${title}</th>`,
  );
  return html`<div class="table-frame"><table class="table">
    <thead><tr>${headings}</tr></thead>
    <tbody>${rows.map((row, index) => html`<tr key=${row.id ?? index}>${cells(row)}</tr>`)}</tbody>
  </table></div>`;
}

/**
 * A missing handler disables its button; the children say where the reader is.
 * @param {{onPrevious?: (() => void) | false, onNext?: (() => void) | false, children?: any}} props
 */
export function Pager({ onPrevious, onNext, children }) {
  if (!onPrevious && !onNext) return null;
  return html`<nav class="pager" aria-label="Pages">
    <span class="hint grow">${children}</span>
    <${Button} small disabled=${!onPrevious} onClick=${onPrevious || undefined}>Previous<//>
    <${Button} small disabled=${!onNext} onClick=${onNext || undefined}>Next<//>
  </nav>`;
}
