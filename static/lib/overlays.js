// Dialogs and toasts.

import { html, render, useId, useLayoutEffect, useRef } from '../vendor/preact.js';
import { Button, classes, Form, Icon } from './controls.js';

const TOAST_MS = { success: 3500, danger: 8000 };

/**
 * Modal for as long as it is rendered. With `onSubmit`, its body and `footer` are one form, and
 * once something is typed there, Escape and the cross ask before they throw it away.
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
  const hasTyping = useRef(false);
  const onInput = ({ inputType }) => {
    hasTyping.current ||= Boolean(inputType);
  };
  const dismiss = async () => {
    const question = { title: 'Discard what you typed?', action: 'Discard', danger: true };
    if (!(onSubmit && hasTyping.current) || (await confirmDialog(question))) onClose();
  };
  // A browser lets a page refuse only the first of two `cancel` events, so the key itself is taken.
  const onKeyDown = (event) => {
    if (event.key !== 'Escape' || !onSubmit || event.isComposing) return;
    event.preventDefault();
    dismiss();
  };
  const onCancel = (event) => {
    if (event.target !== dialog.current) return;
    event.preventDefault();
    if (event.cancelable) dismiss();
  };
  return html`<dialog ref=${dialog} class=${classes('dialog', wide && 'wide')}
    aria-labelledby="${id}-title" ...${{ onClose, onInput, onKeyDown, onCancel }}>
    <h2 id="${id}-title">${title}</h2>
    <${onSubmit ? Form : 'div'} class="dialog-content" onSubmit=${onSubmit}>
      <div class="dialog-body stack">${children}</div>
      ${footer && html`<footer>${footer}</footer>`}
    <//>
    <${Button} class="dialog-close" kind="ghost" icon="x" label="Close" onClick=${dismiss} />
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
