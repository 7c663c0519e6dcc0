// The frame around every screen: a sidebar, which on a phone is a drawer behind a bottom bar.

import {
  Avatar,
  Button,
  classes,
  Empty,
  format,
  href,
  html,
  Icon,
  navigate,
  ThemeButton,
  url,
  useApi,
  useEffect,
  useRef,
  useState,
  useWindowEvent,
} from '../lib/ui.js';
import { openDrafts } from './drafts.js';
import { Lazy } from './lazy.js';
import { SCREENS } from './screens.js';

/**
 * What the default export of a screen is given.
 * @typedef {object} ScreenProps
 * @property {{id: number, name: string, email: string, role: 'owner' | 'staff'}} user
 * @property {Record<string, any>} shop the reply of api/shop
 * @property {string[]} path the segments after the screen's name
 * @property {Record<string, string>} query
 * @property {() => Promise<unknown>} refresh reloads `user` and `shop`
 */

function NavLink({ screen, current, counts }) {
  const count = counts[screen.name];
  return html`<a href=${href(screen.name)} aria-current=${screen === current ? 'page' : undefined}>
    <${Icon} name=${screen.icon} size=${17} /><span class="grow">${screen.title}</span>
    ${count > 0 && html`<span class="count">${count > 99 ? '99+' : count}</span>`}
  </a>`;
}

function Sidebar({ user, shop, screens, link, onCounts }) {
  const groups = [...new Set(screens.map((screen) => screen.group))].filter(Boolean);
  return html`<aside class="sidebar" id="sidebar">
    <header>
      <img src="static/lib/icon.svg" alt="" width="28" height="28" />
      <strong class="grow truncate">${shop?.name}</strong>
      <${Button} kind="ghost" small icon="external-link" label="Open the chat page"
        href=${url('.')} target="_blank" />
    </header>
    <nav aria-label="Console">
      ${groups.map(
        (group) => html`<p class="eyebrow">${group}</p>
          ${screens.filter((screen) => screen.group === group).map(link)}`,
      )}
    </nav>
    <footer>
      <${Lazy} quiet file="presence.js" props=${{ user, onCounts }} />
      <div class="sidebar-user">
        <a href=${href('account')} title="Your account">
          <${Avatar} name=${user.name} />
          <span class="grow">
            <strong class="truncate">${user.name}</strong>
            <span class="hint">${format.label(user.role)}</span>
          </span>
        </a>
        <${ThemeButton} />
      </div>
    </footer>
  </aside>`;
}

/** Sends an owner to the checklist until it is done, and everyone else to the inbox. */
function Home({ user }) {
  const { data, loading } = useApi(user.role === 'owner' && 'api/staff/setup');
  useEffect(() => {
    if (loading || location.hash.length > '#/'.length) return;
    navigate(data?.is_complete === false ? 'setup' : 'inbox', {}, { replace: true });
  }, [loading]);
  return null;
}

export function Shell({ user, route, reloadUser }) {
  openDrafts(user.id);
  const shop = useApi('api/shop');
  const [counts, onCounts] = useState({});
  const [menuOpen, setMenuOpen] = useState(false);
  const main = useRef(/** @type {HTMLElement | null} */ (null));

  const screens = SCREENS.filter((screen) => !screen.owner || user.role === 'owner');
  const [name, ...path] = route.segments;
  const current = screens.find((screen) => screen.name === name);
  const link = (screen) => html`<${NavLink} ...${{ screen, current, counts }} />`;

  useWindowEvent('keydown', (event) => event.key === 'Escape' && setMenuOpen(false));
  useEffect(() => {
    main.current?.scrollTo(0, 0);
    main.current?.focus();
  }, [name]);

  const refresh = () => Promise.all([shop.reload(), reloadUser()]);
  const props = { user, shop: shop.data ?? {}, path, query: route.query, refresh };
  const content = current
    ? html`<${Lazy} key=${name} file="screens/${name}.js" props=${props} />`
    : html`<${Empty} icon="search" title="There is no such page">
        The address is wrong, or the page is for owners only.
      <//>`;
  const closeMenu = ({ target }) => target.closest('a, .scrim') && setMenuOpen(false);

  return html`<div class=${classes('shell', menuOpen && 'menu-open')} onClick=${closeMenu}>
    <nav class="bottom-bar" aria-label="Shortcuts">
      ${screens.filter((screen) => screen.tab).map(link)}
      <button type="button" aria-controls="sidebar" aria-expanded=${menuOpen}
        aria-current=${current && !current.tab ? 'true' : undefined}
        onClick=${() => setMenuOpen(!menuOpen)}><${Icon} name="menu" size=${17} />More</button>
    </nav>
    <${Sidebar} ...${{ user, shop: shop.data, screens, link, onCounts }} />
    <div class="scrim" />
    <main ref=${main} tabindex="-1" aria-label=${current?.title} inert=${menuOpen}>
      ${name ? !shop.loading && content : html`<${Home} user=${user} />`}
    </main>
  </div>`;
}
