// One's own name, address, alerts and password.

import {
  Button,
  Card,
  Field,
  Form,
  format,
  html,
  Page,
  post,
  useAction,
  useForm,
} from '../../lib/ui.js';
import { Alerts } from './account/alerts.js';

function Profile({ user, refresh }) {
  const { values, bind } = useForm({ name: user.name, email: user.email ?? '' });
  const [save, busy] = useAction(() => post('api/staff/me', values).then(refresh), 'Saved');
  return html`<${Form} onSubmit=${save}>
    <${Card} title="Profile"
      footer=${html`<${Button} kind="primary" type="submit" busy=${busy}>Save<//>`}>
      <div class="grid">
        <${Field} label="Name" hint="Customers see it on your replies." required maxlength="80"
          ...${bind('name')} />
        <${Field} label="E-mail" hint="For signing in, and for alerts." type="email" required
          autocomplete="username" ...${bind('email')} />
      </div>
    <//>
  <//>`;
}

function Password({ user, refresh }) {
  const empty = { current_password: '', password: '' };
  const { values, setValues, bind } = useForm(empty);
  const [save, busy] = useAction(async () => {
    await post('api/staff/me/password', values);
    setValues(empty);
    await refresh();
  }, 'Password changed');
  const current = html`<${Field} label="Current password" type="password" required
    autocomplete="current-password" ...${bind('current_password')} />`;

  return html`<${Form} onSubmit=${save}>
    <${Card} title="Password" subtitle="Changing it signs you out everywhere else."
      footer=${html`<${Button} type="submit" busy=${busy}>Change password<//>`}>
      <div class="grid">
        ${user.has_password && !user.may_reset_password && current}
        <${Field} label="New password" hint="At least 10 characters." type="password" required
          minlength="10" autocomplete="new-password" ...${bind('password')} />
      </div>
    <//>
  <//>`;
}

export default function Account({ user, refresh }) {
  const [signOut] = useAction(() => post('api/staff/sign-out').then(refresh));
  return html`<${Page} narrow title="Your account" subtitle=${format.label(user.role)}
    actions=${html`<${Button} icon="log-out" onClick=${signOut}>Sign out<//>`}>
    <${Profile} ...${{ user, refresh }} />
    <${Alerts} />
    <${Password} ...${{ user, refresh }} />
  <//>`;
}
