// Icons, buttons and form fields. Properties not named here go to the element itself.

import * as lucide from '../vendor/icons.js';
import { h, html, useId } from '../vendor/preact.js';

const ICONS = new Map(Object.entries(lucide));

/** Joins the class names that are truthy. @param {...any} names */
export const classes = (...names) => names.filter(Boolean).join(' ');

/** @param {{name: string, size?: number}} props a name from tooling/vendor/icons.js */
export function Icon({ name, size = 16 }) {
  const shapes = ICONS.get(name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase())) ?? [];
  return html`<svg class="icon" width=${size} height=${size} viewBox="0 0 24 24" aria-hidden="true">
    ${shapes.map(([tag, attributes]) => h(tag, attributes))}
  </svg>`;
}

/**
 * A link if it has `href`. One with only an icon needs `label`.
 * @param {{kind?: 'primary' | 'ghost' | 'danger', small?: boolean, icon?: string, label?: string,
 *   busy?: boolean, [more: string]: any}} props
 */
export function Button({ kind, small, icon, label, busy, children, ...rest }) {
  const names = classes('button', kind, small && 'small', !children && 'icon-only', rest.class);
  const own = rest.href ? {} : { type: rest.type ?? 'button', disabled: rest.disabled || busy };
  return html`<${rest.href ? 'a' : 'button'} aria-label=${label} title=${label} ...${rest} ...${own}
    class=${names}>
    ${busy ? html`<span class="spinner" />` : icon && html`<${Icon} name=${icon} />`}${children}
  <//>`;
}

/** @typedef {string | {value: any, label: string, count?: number}} Option */

/** @param {Option} option */
const expand = (option) => (typeof option === 'string' ? { value: option, label: option } : option);

/**
 * A bare input; a select with `options`, a textarea with `rows`. `onValue` is given text.
 * @param {{value?: any, onValue?: (value: string) => void, options?: Option[],
 *   [more: string]: any}} props
 */
export function Input({ value, onValue, options, ...rest }) {
  const own = onValue && {
    value: value ?? '',
    onInput: (event) => onValue(event.currentTarget.value),
  };
  const tag = options ? 'select' : rest.rows ? 'textarea' : 'input';
  return html`<${tag} value=${value} ...${rest} ...${own} class=${classes('input', rest.class)}>
    ${options?.map(expand).map((each) => html`<option value=${each.value}>${each.label}</option>`)}
  <//>`;
}

/**
 * An Input with its label, and a hint or an error below.
 * @param {{label: string, hint?: any, error?: string, [more: string]: any}} props
 */
export function Field({ label, hint, error, ...rest }) {
  const id = useId();
  const note = error || hint;
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <${Input} id=${id} aria-invalid=${Boolean(error)} aria-describedby=${note && `${id}-note`}
      ...${rest} />
    ${note && html`<p id="${id}-note" class=${classes('hint', error && 'text-danger')}>${note}</p>`}
  </div>`;
}

/**
 * @param {{label: any, hint?: any, value?: boolean, onValue: (on: boolean) => void,
 *   [more: string]: any}} props
 */
export function Switch({ label, hint, value, onValue, ...rest }) {
  return html`<label class="switch">
    <input type="checkbox" role="switch" checked=${Boolean(value)} ...${rest}
      onChange=${(event) => onValue(event.currentTarget.checked)} />
    <span>${label}${hint && html`<span class="hint">${hint}</span>`}</span>
  </label>`;
}

/** @param {{label?: string, [more: string]: any}} props */
export function SearchBox({ label = 'Search', ...rest }) {
  return html`<div class="search-box">
    <${Icon} name="search" />
    <${Input} type="search" aria-label=${label} placeholder=${label} ...${rest} />
  </div>`;
}

/** A form that does not navigate. @param {{onSubmit: () => void, [more: string]: any}} props */
export function Form({ onSubmit, ...rest }) {
  const submit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return html`<form class="stack" ...${rest} onSubmit=${submit} />`;
}

/**
 * One choice among a few views or filters.
 * @param {{label: string, options: Option[], value: any, onValue: (value: any) => void}} props
 */
export function Tabs({ label, options, value, onValue }) {
  return html`<div class="tabs" role="group" aria-label=${label}>
    ${options.map(expand).map(
      (each) => html`<button type="button" aria-pressed=${each.value === value}
        onClick=${() => onValue(each.value)}>
        ${each.label}${each.count ? html`<span class="count">${each.count}</span>` : null}
      </button>`,
    )}
  </div>`;
}

/**
 * A button that opens the file picker.
 * @param {{accept?: string, capture?: string, onFile: (file: File) => void,
 *   [more: string]: any}} props
 */
export function FileButton({ accept, capture, onFile, ...rest }) {
  const picked = ({ currentTarget: input }) => {
    if (input.files[0]) onFile(input.files[0]);
    input.value = '';
  };
  return html`<${Button} ...${rest} onClick=${(event) => event.currentTarget.nextSibling.click()} />
    <input type="file" hidden accept=${accept} capture=${capture} onChange=${picked} />`;
}
