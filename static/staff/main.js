// The console: the sign-in screen for a stranger, the shell for a colleague.

import {
  api,
  Failure,
  html,
  navigate,
  render,
  setCsrfToken,
  useEffect,
  useRoute,
  useState,
  useWindowEvent,
} from '../lib/ui.js';
import { Lazy } from './lazy.js';
import { Shell } from './shell.js';

/** @type {number | undefined} */
let firstUserId;

function Console() {
  const route = useRoute();
  // `user` is undefined until known, and null for a stranger.
  const [{ user, error }, setState] = useState(/** @type {Record<string, any>} */ ({}));

  const reloadUser = async () => {
    try {
      const me = await api('api/staff/me');
      firstUserId ??= me.user.id;
      setCsrfToken(me.csrf);
      setState({ user: me.user });
    } catch (error) {
      setState(error.status === 401 ? { user: null } : { user, error });
    }
  };
  useWindowEvent('unauthorized', () => setState({ user: null }));
  useEffect(() => void reloadUser(), []);

  const token = route.segments[0] === 'link' ? route.segments[1] : undefined;
  if (token ? user !== undefined || error : user === null) {
    const onSignedIn = async () => {
      await reloadUser();
      // Whoever has gone to a screen in the meantime stays there.
      if (location.hash.startsWith('#/link/')) navigate('', {}, { replace: true });
    };
    return html`<${Lazy} file="screens/sign-in.js" props=${{ token, current: user, onSignedIn }} />`;
  }
  // Another person gets a new page, so that nothing of the last one's is left in memory.
  if (user && user.id !== firstUserId) return void location.reload();
  if (user) return html`<${Shell} ...${{ user, route, reloadUser }} />`;
  return error && html`<${Failure} error=${error} onRetry=${reloadUser} />`;
}

render(html`<${Console} />`, /** @type {HTMLElement} */ (document.getElementById('app')));
