// The frame that the inbox and the live chats share: a list, a conversation and its details.

import { Button, classes, html, useLayoutEffect, useRef, useState } from '../../../lib/ui.js';

/** On a narrow screen only one of the two shows. @param {Record<string, any>} props */
export function Panes({ list, selected, children }) {
  return html`<div class=${classes('desk', selected && 'has-selection')}>
    <section class="desk-list">${list}</section>
    ${children}
  </div>`;
}

/** @param {Record<string, any>} props */
export function Row({ href, current, who, when, text, children }) {
  return html`<a class="desk-row" href=${href} aria-current=${current ? 'true' : undefined}>
    <span class="desk-row-head">
      <strong class="grow truncate">${who}</strong><span class="hint nowrap">${when}</span>
    </span>
    <span class="desk-row-text">${text}</span>
    <span class="row tight">${children}</span>
  </a>`;
}

/** Keeps to the end as it grows, unless the reader has scrolled up. */
function Scroller({ children }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const atEnd = useRef(true);
  const follow = () => atEnd.current && box.current?.scrollTo(0, box.current.scrollHeight);
  const onScroll = ({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
    atEnd.current = scrollHeight - scrollTop - clientHeight < 60;
  };
  useLayoutEffect(() => void follow());
  return html`<div class="desk-thread" role="log" aria-label="Conversation" tabindex="0" ref=${box}
    onScroll=${onScroll} onLoadCapture=${follow}>${children}</div>`;
}

/**
 * Where there is no room for `details`, a button brings them up.
 * @param {Record<string, any>} props
 */
export function Conversation({ back, title, subtitle, actions, footer, details, children }) {
  const [open, setOpen] = useState(false);
  return html`<section class="desk-main">
      <header class="desk-header">
        <${Button} class="desk-back" kind="ghost" icon="arrow-left" label="Back" href=${back} />
        <div class="grow">
          <h2 class="truncate">${title}</h2><p class="hint truncate">${subtitle}</p>
        </div>
        ${actions}
        <${Button} class="desk-toggle" icon="info" label="Details" aria-expanded=${open}
          onClick=${() => setOpen(!open)} />
      </header>
      <${Scroller}>${children}<//>
      <footer class="desk-footer">${footer}</footer>
    </section>
    <aside class=${classes('desk-side', open && 'open')} aria-label="Details">
      <${Button} class="desk-toggle" kind="ghost" icon="x" label="Close the details"
        onClick=${() => setOpen(false)} />
      ${details}
    </aside>`;
}

/** @param {{title: string, children?: any}} props */
export function Section({ title, children }) {
  return html`<section class="desk-section"><h3 class="eyebrow">${title}</h3>${children}</section>`;
}
