// Dialogs and toasts.

import { html, render, useId, useLayoutEffect, useRef } from '../vendor/preact.js';
import { Button, classes, Form, Icon } from './controls.js';

const TOAST_MS = { success: 3500, danger: 8000 };

/**
 * Modal for as long as it is rendered. With `onSubmit`, its body and `footer` are one form.
 * @param {{title: string, onClose: () => void, onSubmit?: () => void, footer?: any, wide?: boolean,
 *   children?: any}} props
 */
export function Dialog({ title, onClose, onSubmit, footer, wide, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return html`<dialog ref=${dialog} class=${classes('dialog', wide && 'wide')}
    aria-labelledby="${id}-title" onClose=${onClose}>
    <h2 id="${id}-title">${title}</h2>
    <${onSubmit ? Form : 'div'} class="dialog-content" onSubmit=${onSubmit}>
      <div class="dialog-body stack">${children}</div>
      ${footer && html`<footer>${footer}</footer>`}
    <//>
    <${Button} class="dialog-close" kind="ghost" icon="x" label="Close" onClick=${onClose} />
  </dialog>`;
}

/**
 * @param {{title: string, text?: any, action?: string, danger?: boolean}} question
 * @returns {Promise<boolean>}
 */
export function confirmDialog({ title, text, action = 'Confirm', danger }) {
  const host = document.body.appendChild(document.createElement('div'));
  return new Promise((resolve) => {
    const answer = (agreed) => () => {
      render(null, host);
      host.remove();
      resolve(agreed);
    };
    const footer = html`<${Button} onClick=${answer(false)}>Cancel<//>
      <${Button} kind=${danger ? 'danger' : 'primary'} onClick=${answer(true)}>${action}<//>`;
    render(
      html`<${Dialog} title=${title} onClose=${answer(false)} footer=${footer}>
        <p class="muted">${text}</p>
      <//>`,
      host,
    );
  });
}

/** @param {string} text @param {'success' | 'danger'} [tone] */
export function toast(text, tone = 'success') {
  document.querySelector('.toast')?.remove();
  const element = document.createElement('div');
  element.className = `toast ${tone}`;
  element.role = 'alert';
  element.popover = 'manual';
  render(
    html`<${Icon} name=${tone === 'danger' ? 'circle-alert' : 'circle-check'} />${text}`,
    element,
  );
  // A modal dialog hides all that is outside it from screen readers.
  const host = (tone === 'danger' && document.querySelector('dialog[open]')) || document.body;
  host.appendChild(element).showPopover();
  setTimeout(() => element.remove(), TOAST_MS[tone]);
}
