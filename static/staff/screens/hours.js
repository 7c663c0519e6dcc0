// Opening hours, closed days and the time zone that they are in.

import {
  Badge,
  Button,
  Card,
  Field,
  Form,
  format,
  html,
  Input,
  Loaded,
  Page,
  post,
  Switch,
  useAction,
  useApi,
  useForm,
} from '../../lib/ui.js';

export const stylesheet = 'hours.css';

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

const workday = (weekday) => ({ weekday, opens: '09:00', closes: '17:00' });
const isOvernight = ({ opens, closes }) => closes && closes !== '00:00' && closes <= opens;
const without = (list, item) => list.filter((other) => other !== item);
const amend = (list, item, change) =>
  list.map((other) => (other === item ? { ...item, ...change } : other));

function Day({ weekday, value: hours, onValue }) {
  const name = DAYS[weekday - 1];
  const periods = hours.filter((period) => period.weekday === weekday);
  const toggle = (open) =>
    onValue(open ? [...hours, workday(weekday)] : hours.filter((h) => h.weekday !== weekday));
  const addPeriod = () => onValue([...hours, { weekday, opens: '', closes: '' }]);
  const time = (period, key) => html`<${Input} type="time" required aria-label="${name} ${key}"
    value=${period[key].replace('24:', '00:')}
    onValue=${(value) => onValue(amend(hours, period, { [key]: value }))} />`;
  const button = (period, index) =>
    index === 0
      ? html`<${Button} kind="ghost" icon="plus" label="Add a period on ${name}"
          onClick=${addPeriod} />`
      : html`<${Button} kind="ghost" icon="x" label="Remove this period"
          onClick=${() => onValue(without(hours, period))} />`;

  return html`<div class="hours-day">
    <${Switch} label=${name} value=${periods.length > 0} onValue=${toggle} />
    <div class="stack tight">
      ${periods.length === 0 && html`<span class="muted">Closed</span>`}
      ${periods.map(
        (period, index) => html`<div class="row">
          ${time(period, 'opens')}<span class="muted">to</span>${time(period, 'closes')}
          ${button(period, index)}
          ${isOvernight(period) && html`<${Badge} tone="warning" icon="moon">Closes the next day<//>`}
        </div>`,
      )}
    </div>
  </div>`;
}

function ClosedDays({ value: days, onValue }) {
  const add = html`<${Button} small icon="plus"
    onClick=${() => onValue([...days, { day: '', reason: '' }])}>Add a day<//>`;
  return html`<${Card} title="Closed days" subtitle="Due times skip these days." actions=${add}>
    ${days.length === 0 && html`<p class="muted">None yet. Add public holidays here.</p>`}
    ${days.map(
      (closed) => html`<div class="row">
        <${Input} type="date" required aria-label="Date" value=${closed.day}
          onValue=${(day) => onValue(amend(days, closed, { day }))} />
        <${Input} class="grow" aria-label="Reason" placeholder="Reason" maxlength="80"
          value=${closed.reason} onValue=${(reason) => onValue(amend(days, closed, { reason }))} />
        <${Button} kind="ghost" icon="x" label="Remove this day"
          onClick=${() => onValue(without(days, closed))} />
      </div>`,
    )}
  <//>`;
}

function HoursForm({ saved, onSaved }) {
  const { values, bind } = useForm(saved);
  const [save, busy] = useAction(async () => {
    await post('api/staff/hours', { ...values, handoff_minutes: Number(values.handoff_minutes) });
    await onSaved();
  }, 'Saved');
  const hours = bind('hours');
  const week = DAYS.map((_, index) => html`<${Day} weekday=${index + 1} ...${hours} />`);
  const always = values.hours.length === 0;
  const zones = [...new Set([saved.time_zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])];

  return html`<${Form} onSubmit=${save}>
    <${Card} title="Opening hours"
      subtitle="Urgent, high, medium and low tickets fall due after 2, 8, 24 and 72 opening hours.">
      <${Field} label="Time zone" options=${zones} ...${bind('time_zone')} />
      <${Switch} label="Always open" value=${always}
        onValue=${(on) => hours.onValue(on ? [] : [1, 2, 3, 4, 5].map(workday))} />
      ${!always && html`<div>${week}</div>`}
    <//>
    <${ClosedDays} ...${bind('closed_days')} />
    <${Card} title="Live chat">
      <${Field} label="Longest wait, in minutes" type="number" min="1" max="60" required
        hint="A chat that nobody has taken by then becomes a ticket."
        ...${bind('handoff_minutes')} />
    <//>
    <div class="row end"><${Button} kind="primary" type="submit" busy=${busy}>Save<//></div>
  <//>`;
}

export default function Hours({ refresh }) {
  const hours = useApi('api/staff/hours');
  const opensAt = hours.data?.opens_at;
  const standing = html`<${Badge} dot tone=${opensAt ? 'neutral' : 'success'}>
    ${opensAt ? `Closed, opens ${format.ago(opensAt)}` : 'Open now'}
  <//>`;
  const onSaved = () => Promise.all([hours.reload(), refresh()]);
  return html`<${Page} narrow title="Hours" subtitle="When customers can expect an answer."
    actions=${hours.data && standing}>
    <${Loaded} of=${hours}>${(saved) => html`<${HoursForm} ...${{ saved, onSaved }} />`}<//>
  <//>`;
}
