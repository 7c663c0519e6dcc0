// The ready queries of docs/queries.md, which the build copies beside the libraries.

import { Card, CopyBox, Failure, html, url, useEffect, useState } from '../../../lib/ui.js';

const QUERY = /^## (?<title>.+)\n+(?<about>[^`]*)```sql\n(?<sql>[^`]+)\n```/gm;

async function loadQueries() {
  const reply = await fetch(url('static/vendor/queries.md'));
  if (!reply.ok) throw new Error(`The server answered ${reply.status}.`);
  return [...(await reply.text()).matchAll(QUERY)].map((match) => match.groups);
}

export function Queries() {
  const [queries, setQueries] = useState(/** @type {any[]} */ ([]));
  const [error, setError] = useState(null);
  useEffect(() => void loadQueries().then(setQueries, setError), []);

  return html`<${Card} title="Connect psql, Metabase or Grafana"
      subtitle="Run one of these on the server to print a read-only login.">
      <p class="hint">If shopdesk was installed from the package:</p>
      <${CopyBox} text="sudo shopdesk --config /etc/shopdesk/shopdesk.conf report-login" />
      <p class="hint">If it was started by “make run”. This also replaces the earlier password:</p>
      <${CopyBox} text="build/shopdesk --config .state/env report-login" />
    <//>
    ${error && html`<${Failure} error=${error} />`}
    ${queries.map(
      ({ title, about, sql }) =>
        html`<${Card} title=${title} subtitle=${about.trim()}><${CopyBox} text=${sql} /><//>`,
    )}`;
}
