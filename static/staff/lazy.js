// Fetches a part of the console when it is first shown.

import { Failure, html, Loading, useEffect, useErrorBoundary, useState } from '../lib/ui.js';

/** @param {URL} address */
function loadStylesheet({ href }) {
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return;
  return new Promise((settle) => {
    const properties = { rel: 'stylesheet', href, onload: settle, onerror: settle };
    document.head.append(Object.assign(document.createElement('link'), properties));
  });
}

/** @param {string} file */
async function load(file) {
  const address = new URL(file, import.meta.url);
  const module = await import(address.href);
  const sheets = [module.stylesheet ?? []].flat();
  await Promise.all(sheets.map((sheet) => loadStylesheet(new URL(sheet, address))));
  return module.default;
}

/**
 * Renders the default export of `file` with `props`, once the `stylesheet` that it exports (a name
 * or a list) is in. A part that fails takes nothing else down; a `quiet` one shows nothing.
 * @param {{file: string, props: object, quiet?: boolean}} props
 */
export function Lazy({ file, props, quiet }) {
  const [{ View, failure }, setState] = useState(/** @type {Record<string, any>} */ ({}));
  const [crash] = useErrorBoundary(reportError.bind(window));
  useEffect(() => {
    load(file).then(
      (View) => setState({ View }),
      (failure) => setState({ failure }),
    );
  }, [file]);

  const error = failure ?? crash;
  if (View && !error) return html`<${View} ...${props} />`;
  if (quiet) return null;
  if (error) return html`<${Failure} error=${error} onRetry=${() => location.reload()} />`;
  return html`<${Loading} />`;
}
