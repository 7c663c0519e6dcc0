// Signing in with a password, or with a one-time link that leads on to choosing one.

import {
  api,
  Button,
  Field,
  Form,
  html,
  Loading,
  Notice,
  navigate,
  post,
  setCsrfToken,
  useEffect,
  useForm,
  useState,
} from '../../lib/ui.js';

export const stylesheet = 'sign-in.css';

/** A form whose refusal stays on the page. @param {Record<string, any>} props */
function Panel({ title, lead, action, onSubmit, footer, children }) {
  const [{ busy, error }, setState] = useState({ busy: false, error: '' });
  const submit = async () => {
    setState({ busy: true, error: '' });
    await onSubmit().catch(({ message }) => setState({ busy: false, error: message }));
  };
  return html`<main class="sign-in">
    <div class="card stack">
      <img src="static/lib/icon.svg" alt="" width="40" height="40" />
      <div><h1>${title}</h1><p class="muted">${lead}</p></div>
      <${Form} onSubmit=${submit}>
        ${children}
        ${error && html`<${Notice} tone="danger">${error}<//>`}
        <${Button} kind="primary" type="submit" busy=${busy}>${action}<//>
      <//>
    </div>
    <div class="hint">${footer}</div>
  </main>`;
}

function WithPassword({ onSignedIn }) {
  const { values, bind } = useForm({ email: '', password: '' });
  const footer = html`Forgot your password? An owner can give you a one-time link, and so can
    ${' '}<code>shopdesk user link</code> on the server.`;
  return html`<${Panel} title="Sign in" lead="to your shop's desk" action="Sign in" footer=${footer}
    onSubmit=${() => post('api/sign-in', values).then(onSignedIn)}>
    <${Field} label="E-mail" type="email" autocomplete="username" required autofocus
      ...${bind('email')} />
    <${Field} label="Password" type="password" autocomplete="current-password" required
      ...${bind('password')} />
  <//>`;
}

function ChoosePassword({ user, onSignedIn }) {
  const { values, bind } = useForm({
    name: user.email ? user.name : '',
    email: user.email ?? '',
    password: '',
  });
  const save = async () => {
    await post('api/staff/me', { name: values.name, email: values.email });
    await post('api/staff/me/password', { password: values.password });
    await onSignedIn();
  };
  return html`<${Panel} title=${user.has_password ? 'Choose a new password' : 'Welcome'}
    lead="Choose the e-mail address and password that you will sign in with from now on." action="Save and continue"
    onSubmit=${save} footer=${html`<${Button} kind="ghost" onClick=${onSignedIn}>Skip for now<//>`}>
    <${Field} label="Your name" hint="Customers see it on your replies." autocomplete="name"
      required maxlength="80" ...${bind('name')} />
    <${Field} label="E-mail" type="email" autocomplete="username" required ...${bind('email')} />
    <${Field} label="Password" hint="At least 10 characters." type="password" minlength="10"
      autocomplete="new-password" required ...${bind('password')} />
  <//>`;
}

/** A reload after the link was used carries on with the cookie that it gave. */
async function redeem(token) {
  try {
    return await post('api/sign-in-link', { token });
  } catch (refusal) {
    const me = await api('api/staff/me').catch(() => null);
    if (!me?.user.may_reset_password) throw refusal;
    return me;
  }
}

function WithLink({ token, onSignedIn }) {
  const [{ user, error }, setState] = useState(/** @type {Record<string, any>} */ ({}));
  useEffect(() => {
    const accept = (me) => {
      setCsrfToken(me.csrf);
      setState(me);
    };
    redeem(token).then(accept, (error) => setState({ error }));
  }, [token]);

  if (user) return html`<${ChoosePassword} ...${{ user, onSignedIn }} />`;
  if (!error) return html`<${Loading} />`;
  return html`<${Panel} title="This link does not work" lead=${error.message} action="Go to sign-in"
    onSubmit=${async () => navigate('', {}, { replace: true })} />`;
}

/** A link may be meant for someone else, and works once. So whoever is signed in is asked first. */
function WithConsent({ token, current, onSignedIn }) {
  const [agreed, setAgreed] = useState(!current);
  if (agreed) return html`<${WithLink} ...${{ token, onSignedIn }} />`;

  const stay = () => navigate('', {}, { replace: true });
  return html`<${Panel} title="You are signed in as ${current.name}" action="Stay signed in"
    lead="This link signs in the person it was made for, and works only once. If it is for a colleague, send it to them."
    onSubmit=${async () => stay()}
    footer=${html`<${Button} kind="ghost" onClick=${() => setAgreed(true)}>Use the link in this browser<//>`} />`;
}

export default function SignIn({ token, current, onSignedIn }) {
  return html`<${token ? WithConsent : WithPassword} key=${token} ...${{ token, current, onSignedIn }} />`;
}
