// The widget's button. The chat is a frame, fetched on the first click, or while staff owe a reply.
(() => {
  const tag = /** @type {HTMLScriptElement} */ (document.currentScript);
  const address = new URL('embed', tag.src);
  const { identity } = tag.dataset;
  const side = tag.dataset.side === 'left' ? 'left' : 'right';
  const SMALL = '(max-width: 520px), (max-height: 480px)';

  if (customElements.get('shopdesk-chat')) return;
  if (!SHOP.origins.includes(location.origin)) {
    console.warn(`shopdesk: add ${location.origin} to the allowed sites in Settings.`);
    return;
  }
  customElements.define('shopdesk-chat', class extends HTMLElement {});

  // The site's own storage: no cookie, and nothing that a browser counts as third-party.
  const slot = (area) => (value) => {
    try {
      const key = `shopdesk:${address}`;
      if (value) area().setItem(key, JSON.stringify(value));
      return JSON.parse(area().getItem(key)) ?? {};
    } catch {
      return {};
    }
  };
  const lasting = slot(() => localStorage);
  const thisTab = slot(() => sessionStorage);
  const customer = identity?.split('|')[0].toLowerCase();
  const keep = (change) => lasting({ ...lasting(), customer, ...change });
  // Signing out of the shop, or in as somebody else, ends the chat, which may show orders.
  const before = lasting();
  if (before.session) before.customer && before.customer !== customer ? lasting({}) : keep({});

  const host = document.createElement('shopdesk-chat');
  const shadow = host.attachShadow({ mode: 'open' });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial !important }
    button, iframe { position: fixed; z-index: 2147483000; ${side}: 20px; border: 0;
      box-shadow: 0 8px 32px #0003, 0 0 0 1px #8882 }
    button { bottom: 20px; width: 56px; height: 56px; padding: 15px; border-radius: 50%;
      cursor: pointer; outline-offset: 3px; background: ${SHOP.colour}; color: white;
      color: lch(from ${SHOP.colour} clamp(0, (50 - l) * 1000, 100) 0 0) }
    svg { display: block; fill: none; stroke: currentColor; stroke-width: 2;
      stroke-linecap: round; stroke-linejoin: round }
    .unread::after { content: ""; position: absolute; top: 0; right: 0; padding: 6px;
      border: 2px solid white; border-radius: 50%; background: #e5372b }
    iframe { bottom: 88px; width: 390px; height: min(660px, 100dvh - 108px); border-radius: 16px;
      background: Canvas }
    @media ${SMALL} { iframe { inset: 0; width: 100%; height: 100%; border-radius: 0 } }
    @media print { button, iframe { display: none } }`);
  shadow.adoptedStyleSheets = [sheet];

  const draw = (parent, name) =>
    parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', name));
  const button = shadow.appendChild(document.createElement('button'));
  const picture = draw(button, 'svg');
  const shape = draw(picture, 'path');
  picture.setAttribute('viewBox', '0 0 24 24');

  /** @type {HTMLIFrameElement | undefined} */
  let frame;
  let open = false;
  let wantsFocus = false;

  const tellFrame = () => {
    const state = { focus: wantsFocus, identity, session: lasting().session };
    frame?.contentWindow?.postMessage(state, address.origin);
  };

  const markUnread = () => {
    const { reply, seen } = lasting();
    if (open && reply !== seen && !document.hidden) keep({ seen: reply });
    button.className = !open && reply && reply !== seen ? 'unread' : '';
  };

  const show = (wanted, byUser) => {
    open = wanted;
    wantsFocus = open && byUser;
    thisTab({ open });
    markUnread();
    button.ariaExpanded = String(open);
    button.ariaLabel = `Chat with ${SHOP.name}`;
    shape.setAttribute(
      'd',
      open
        ? 'm5 9 7 7 7-7'
        : 'M6 3h12a3 3 0 0 1 3 3v8a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V6a3 3 0 0 1 3-3z',
    );
    if (frame) {
      frame.hidden = !open;
      tellFrame();
    } else if (open || lasting().awaits) {
      frame = shadow.appendChild(document.createElement('iframe'));
      Object.assign(frame, { src: address.href, title: button.ariaLabel, hidden: !open });
    }
    if (byUser) (open ? frame : button)?.focus();
  };

  addEventListener('message', ({ source, origin, data }) => {
    if (source !== frame?.contentWindow || origin !== address.origin) return;
    if (data.type === 'ready') tellFrame();
    if (data.type === 'session') keep({ session: data.session });
    if (data.type === 'close') show(false, true);
    if (data.type === 'news' && lasting().session) keep({ reply: data.reply, awaits: data.awaits });
    markUnread();
  });
  // Another tab may have begun the conversation, or read the reply.
  for (const type of ['storage', 'visibilitychange']) {
    addEventListener(type, () => {
      tellFrame();
      markUnread();
    });
  }
  button.onclick = () => show(!open, true);

  const mount = () => {
    document.body.append(host);
    // On a phone the chat fills the screen, so it does not reopen by itself.
    show(Boolean(thisTab().open) && !matchMedia(SMALL).matches, false);
  };
  if (document.body) mount();
  else addEventListener('DOMContentLoaded', mount);
})();
