// The online switch, and the alerts that reach a colleague who is looking elsewhere.

import {
  api,
  Button,
  html,
  navigate,
  post,
  recall,
  remember,
  Switch,
  useAction,
  useEffect,
  usePoll,
  useRef,
  useState,
  useWindowEvent,
} from '../lib/ui.js';

const PULSE_MS = 2000;
const RENEW_MS = 20000;

/** A switch that the console's tabs share. @returns {[boolean, (on: boolean) => void]} */
function useSharedSwitch(key) {
  const [on, setOn] = useState(recall(key) === 'on');
  useWindowEvent('storage', () => setOn(recall(key) === 'on'));
  const set = (value) => {
    remember(key, value ? 'on' : 'off');
    setOn(value);
  };
  return [on, set];
}

function chime() {
  // A browser stays silent until the page has been touched.
  if (navigator.userActivation?.hasBeenActive === false) return;
  const audio = new AudioContext();
  for (const [frequency, delay] of [
    [660, 0],
    [880, 0.14],
  ]) {
    const start = audio.currentTime + delay;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
  setTimeout(() => audio.close(), 1000);
}

function notify({ title, body, path }) {
  if (document.hasFocus() || globalThis.Notification?.permission !== 'granted') return;
  new Notification(title, { body, tag: path }).onclick = () => {
    focus();
    navigate(path);
  };
}

/** What has happened between two pulses that deserves an alert. */
function news(before, now) {
  const isNew = (call) =>
    !before.calls.some(({ id, message_id }) => id === call.id && message_id === call.message_id);
  // Taking a chat is no news to the one who took it.
  const wasJustTaken = (call) =>
    before.calls.some(({ id, status }) => id === call.id && status !== call.status);
  const alerts = now.calls
    .filter((call) => isNew(call) && !wasJustTaken(call))
    .map(({ id, status, text }) => ({
      title: status === 'waiting' ? 'A customer is waiting' : 'New chat message',
      body: text,
      path: `chats/${id}`,
    }));

  const ticket = now.newest_ticket;
  if (ticket && ticket.id !== before.newest_ticket?.id) {
    alerts.push({ title: 'New ticket', body: ticket.issue, path: `inbox/${ticket.id}` });
  }
  const reply = now.newest_reply;
  if (reply && reply.id > (before.newest_reply?.id ?? 0)) {
    alerts.push({
      title: 'A customer replied',
      body: reply.body,
      path: `inbox/${reply.ticket_id}`,
    });
  }
  if (now.counts.overdue > before.counts.overdue) {
    alerts.push({ title: 'A ticket is overdue', body: '', path: 'inbox?view=overdue' });
  }
  return alerts;
}

export default function Presence({ user, onCounts }) {
  const [online, setOnline] = useSharedSwitch(`online:${user.id}`);
  const [muted, setMuted] = useSharedSwitch('muted');
  const last = useRef(/** @type {any} */ (null));
  const title = useRef(document.title);
  const unseen = useRef(0);

  usePoll(() => post('api/staff/presence', { online: true }), online && RENEW_MS);
  usePoll(async () => {
    const pulse = await api('api/staff/pulse');
    const alerts = last.current ? news(last.current, pulse) : [];
    last.current = pulse;
    const { counts, calls, approvals, undelivered } = pulse;
    onCounts({ inbox: counts.open, chats: calls.length, approvals, outbox: undelivered });

    const aboutTickets = alerts.filter(({ path }) => path.startsWith('inbox')).length;
    unseen.current = document.hasFocus() ? 0 : unseen.current + aboutTickets;
    const badge = pulse.calls.length + unseen.current;
    document.title = badge ? `(${badge}) ${title.current}` : title.current;
    if (alerts.length > 0 && !muted) chime();
    alerts.forEach(notify);
  }, PULSE_MS);
  useEffect(
    () => () => {
      document.title = title.current;
    },
    [],
  );

  const [toggle] = useAction(async (on) => {
    if (on) globalThis.Notification?.requestPermission();
    await post('api/staff/presence', { online: on });
    setOnline(on);
  });
  return html`<div class="row spread">
    <${Switch} label="Online for chat" value=${online} onValue=${toggle} />
    <${Button} kind="ghost" small icon=${muted ? 'bell-off' : 'bell'}
      label=${muted ? 'Turn sound on' : 'Turn sound off'} onClick=${() => setMuted(!muted)} />
  </div>`;
}
