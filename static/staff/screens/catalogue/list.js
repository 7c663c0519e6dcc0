// A searchable list of products or orders. Its filters live in the address, so Back keeps them.

import {
  Button,
  Card,
  Empty,
  href,
  html,
  Loaded,
  navigate,
  Page,
  Pager,
  SearchBox,
  Table,
  url,
  useApi,
  useDebounced,
  useState,
} from '../../../lib/ui.js';

/**
 * `filter` draws the list's own control, given a function that changes the query.
 * @param {{kind: string, title: string, icon: string, searchLabel: string, columns: any[],
 *   query: Record<string, string>, isOwner: boolean, filter: (change: Function) => any,
 *   action?: any}} props
 */
export function List({ kind, title, icon, searchLabel, columns, query, isOwner, filter, action }) {
  const [search, setSearch] = useState(query.q ?? '');
  const list = useApi(`api/staff/${kind}`, { query: { ...query, q: useDebounced(search) } });
  const page = Number(query.page) || 1;
  const change = (more) => navigate(kind, { ...query, page: '', ...more }, { replace: true });
  const onSearch = (q) => {
    setSearch(q);
    change({ q });
  };

  const importButton =
    isOwner && html`<${Button} icon="upload" href=${href('imports', { kind })}>Import<//>`;
  const actions =
    isOwner &&
    html`<${Button} icon="download" href=${url(`api/staff/exports/${kind}`)}>Export<//>
      ${importButton}${action}`;
  const empty = Object.keys(query).length
    ? html`<${Empty} icon="search" title="Nothing matches">Try another search or filter.<//>`
    : html`<${Empty} icon=${icon} title="No ${kind} yet" action=${importButton}>
        Import an export from Shopify or WooCommerce, or a spreadsheet of your own.
      <//>`;
  const table = (data) => html`
    <${Table} rows=${data[kind]} columns=${columns} empty=${empty}
      href=${(row) => href(`${kind}/${row.id}`)} />
    <${Pager} onPrevious=${page > 1 && (() => change({ page: page - 1 }))}
      onNext=${data.more && (() => change({ page: page + 1 }))}>Page ${page}<//>`;

  return html`<${Page} title=${title} actions=${actions}>
    <div class="catalogue-filters">
      <${SearchBox} label=${searchLabel} value=${search} onValue=${onSearch} />${filter(change)}
    </div>
    <${Card} flush><${Loaded} of=${list}>${table}<//><//>
  <//>`;
}

/**
 * The form's values that differ from those loaded. Sending only these keeps an edit from undoing
 * what a webhook or a colleague changed meanwhile.
 * @param {Record<string, any>} values @param {Record<string, any>} loaded
 */
export function edited(values, loaded) {
  return Object.fromEntries(
    Object.entries(values)
      .filter(([name, value]) => (value ?? '') !== (loaded[name] ?? ''))
      .map(([name, value]) => [name, value === '' ? null : value]),
  );
}
