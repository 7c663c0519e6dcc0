// The shop's mail account: connecting it, and how it is doing.

import {
  api,
  Button,
  Card,
  confirmDialog,
  Empty,
  Facts,
  format,
  html,
  Loaded,
  Notice,
  Page,
  post,
  useAction,
  useApi,
  useState,
} from '../../lib/ui.js';
import { Answers } from './mailbox/answers.js';
import { Connect, MicrosoftSignIn } from './mailbox/connect.js';

/** A test's finding if there is one, else what the jobs process last met. */
function Health({ what, finding, error }) {
  const failure = finding ? finding.error : error;
  if (failure) return html`<${Notice} tone="danger"><strong>${what} fails.</strong> ${failure}<//>`;
  return finding && html`<${Notice} tone="success">${what} works.<//>`;
}

function Account({ mailbox, reload }) {
  const [editing, setEditing] = useState(false);
  const [begun, setBegun] = useState(/** @type {any} */ (null));
  const [findings, setFindings] = useState(/** @type {any} */ ({}));
  const [test, testing] = useAction(async () => {
    setFindings({});
    setFindings(await post('api/staff/mailbox/test'));
  });
  const [signIn] = useAction(() => post('api/staff/mailbox/sign-in').then(setBegun));
  const [disconnect] = useAction(async () => {
    const text = 'No more mail is read or sent. Tickets and the mailbox itself stay as they are.';
    if (await confirmDialog({ title: 'Disconnect?', text, action: 'Disconnect', danger: true })) {
      await api('api/staff/mailbox', { method: 'DELETE' }).then(reload);
      setFindings({});
    }
  });
  const onSaved = async (saved) => {
    setEditing(false);
    await reload();
    await (saved.has_secret ? test() : signIn());
  };
  const onDone = () => {
    setBegun(null);
    reload().then(test);
  };

  const { address, has_imap_setting, has_smtp_setting } = mailbox;
  const dialogs = html`
    ${editing && html`<${Connect} ...${{ mailbox, onSaved }} onClose=${() => setEditing(false)} />`}
    ${begun && html`<${MicrosoftSignIn} ...${{ begun, onDone }} onClose=${() => setBegun(null)} />`}`;
  const edit = html`<${Button} kind=${address ? undefined : 'primary'}
    onClick=${() => setEditing(true)}>${address ? 'Change' : 'Connect a mailbox'}<//>`;
  if (!address && !has_imap_setting && !has_smtp_setting) {
    return html`<${Card}><${Empty} icon="mail" title="No mailbox is connected" action=${edit}>
      Mail that arrives from then on becomes tickets. Nothing is deleted, or marked as read.
    <//><//>${dialogs}`;
  }

  const reads = has_imap_setting ? 'Set by IMAP_URL' : mailbox.imap_url;
  const footer = html`
    ${address && html`<${Button} kind="ghost" onClick=${disconnect}>Disconnect<//>`}
    ${mailbox.oauth_client && html`<${Button} onClick=${signIn}>Sign in<//>`}
    ${!(has_imap_setting && has_smtp_setting) && edit}
    <${Button} icon="zap" busy=${testing} onClick=${test}>Test<//>`;
  return html`<${Card} title=${address ?? 'Set on the server'} footer=${footer}>
    <${Facts} items=${[
      ['Reads from', reads ?? 'Nowhere'],
      ['Sends by', (has_smtp_setting ? 'Set by SMTP_URL' : mailbox.smtp_url) ?? 'Nothing'],
      ['Takes mail since', reads && mailbox.started_at && format.dateTime(mailbox.started_at)],
      ['Last looked', reads && mailbox.checked_at && format.ago(mailbox.checked_at)],
    ]} />
    <${Health} what="Reading" finding=${findings.imap} error=${mailbox.read_error} />
    <${Health} what="Sending" finding=${findings.smtp} error=${mailbox.send_error} />
  <//>${dialogs}`;
}

export default function Mailbox() {
  const resource = useApi('api/staff/mailbox', { every: 5000 });
  const cards = (mailbox) => html`<${Account} mailbox=${mailbox} reload=${resource.reload} />
    <${Answers} mailbox=${mailbox} reload=${resource.reload} />`;
  return html`<${Page} narrow title="Mailbox" subtitle="The address that customers write to.">
    <${Loaded} of=${resource}>${cards}<//>
  <//>`;
}
