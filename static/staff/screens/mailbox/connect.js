// The form that connects a mailbox, and signing in to Microsoft.

import {
  Button,
  CopyBox,
  Dialog,
  Field,
  html,
  Notice,
  post,
  Tabs,
  useAction,
  useForm,
  usePoll,
  useState,
} from '../../../lib/ui.js';

const SIGN_IN_MS = 5000;
const PROVIDERS = {
  Gmail: { imap_url: 'imaps://imap.gmail.com/INBOX', smtp_url: 'smtps://smtp.gmail.com' },
  'Microsoft 365': {
    imap_url: 'imaps://outlook.office365.com/INBOX',
    smtp_url: 'smtp://smtp.office365.com:587',
  },
  Other: { imap_url: '', smtp_url: '' },
};

function providerOf({ oauth_client, imap_url, address }) {
  if (oauth_client) return 'Microsoft 365';
  return !address || imap_url?.includes('imap.gmail.com') ? 'Gmail' : 'Other';
}

export function MicrosoftSignIn({ begun, onClose, onDone }) {
  const [failure, setFailure] = useState('');
  usePoll(async () => {
    const { status } = await post('api/staff/mailbox/sign-in', { finish: true }).catch((error) => {
      if (error.status === 400) setFailure(error.message);
      return {};
    });
    if (status === 'signed_in') onDone();
  }, !failure && SIGN_IN_MS);
  const footer = html`<${Button} kind="primary" icon="external-link" href=${begun.verification_uri}
    target="_blank" rel="noreferrer">Open Microsoft<//>`;
  return html`<${Dialog} title="Sign in to Microsoft" ...${{ onClose, footer }}>
    <p class="muted">Enter this code there, and sign in as the mailbox. This page will notice.</p>
    <${CopyBox} text=${begun.user_code} />
    ${failure && html`<${Notice} tone="danger">${failure}<//>`}
  <//>`;
}

export function Connect({ mailbox, onClose, onSaved }) {
  const [provider, setProvider] = useState(providerOf(mailbox));
  const { values, setValues, bind } = useForm({
    ...mailbox,
    ...(!mailbox.address && PROVIDERS.Gmail),
    login: mailbox.login === mailbox.address ? '' : mailbox.login,
  });
  const choose = (name) => {
    setProvider(name);
    setValues({ address: values.address, ...PROVIDERS[name] });
  };
  const [save, busy] = useAction(() => post('api/staff/mailbox', values).then(onSaved));

  const password = (label, hint) => html`<${Field} label=${label} hint=${hint} type="password"
    autocomplete="new-password" placeholder=${mailbox.has_secret && 'Unchanged'}
    required=${!mailbox.has_secret} ...${bind('password')} />`;
  const fields = {
    Gmail: password('App password', 'Make one in your Google Account, under 2-Step Verification.'),
    'Microsoft 365': html`<${Field} label="Application (client) ID" required
        hint="Register an app in Microsoft Entra, and let it use public client flows."
        ...${bind('oauth_client')} />
      <${Field} label="Directory (tenant) ID" required ...${bind('oauth_tenant')} />`,
    Other: html`<${Field} label="IMAP server, for reading" ...${bind('imap_url')}
        placeholder="imaps://imap.example.com/INBOX" />
      <${Field} label="SMTP server, for sending" placeholder="smtps://smtp.example.com"
        hint="For port 587, write smtp://smtp.example.com:587." ...${bind('smtp_url')} />
      <${Field} label="Login" hint="If it is not the address." ...${bind('login')} />
      ${password('Password')}`,
  }[provider];
  const footer = html`<${Button} kind="primary" type="submit" busy=${busy}>Save and test<//>`;
  return html`<${Dialog} title="Connect a mailbox" onSubmit=${save} ...${{ onClose, footer }}>
    <${Tabs} label="Provider" options=${Object.keys(PROVIDERS)} value=${provider}
      onValue=${choose} />
    <${Field} label="The shop’s address" type="email" required ...${bind('address')} />
    ${fields}
  <//>`;
}
