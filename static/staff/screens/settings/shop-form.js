// The shop's name, colour, web address, currency, time zone and return window.

import { Button, Field, Form, html, post, useAction, useForm, useMemo } from '../../../lib/ui.js';

/** @param {string} current is offered even if this browser does not know it */
function currencies(current) {
  const names = new Intl.DisplayNames(undefined, { type: 'currency' });
  const codes = new Set([...Intl.supportedValuesOf('currency'), current]);
  return [...codes].sort().map((code) => ({ value: code, label: `${code} · ${names.of(code)}` }));
}

/** @param {{settings: Record<string, any>, onSaved: () => unknown}} props */
export function ShopForm({ settings, onSaved }) {
  const { name, colour, currency, time_zone, return_days } = settings;
  const web_address = settings.web_address ?? '';
  const return_instructions = settings.return_instructions ?? '';
  const { values, bind } = useForm({
    name,
    colour,
    web_address,
    currency,
    time_zone,
    return_days,
    return_instructions,
  });
  const currencyOptions = useMemo(() => currencies(currency), [currency]);
  const zones = [...new Set(['UTC', time_zone, ...Intl.supportedValuesOf('timeZone')])];
  const [save, busy] = useAction(async () => {
    await post('api/staff/settings', { ...values, return_days: Number(values.return_days) });
    await onSaved();
  }, 'Settings saved');

  return html`<${Form} onSubmit=${save}>
    <div class="name-and-colour">
      <${Field} label="Shop name" required maxlength="80" ...${bind('name')} />
      <${Field} label="Colour" type="color" ...${bind('colour')} />
    </div>
    <${Field} label="Web address" inputmode="url" placeholder="https://shop.example.com"
      hint="Imported products link to their pages there." ...${bind('web_address')} />
    <div class="grid">
      <${Field} label="Currency" options=${currencyOptions} ...${bind('currency')}
        hint="Changing it converts no prices." />
      <${Field} label="Time zone" options=${zones} ...${bind('time_zone')}
        hint="For opening hours, due times and reports." />
      <${Field} label="Return window, in days" type="number" required min="0" max="3650"
        ...${bind('return_days')} hint="Say the same in your FAQ." />
    </div>
    <${Field} label="Return instructions" rows="3" maxlength="2000" ...${bind('return_instructions')}
      hint="Sent to the customer when a return is approved: where to send it, and how." />
    <div class="row end"><${Button} type="submit" kind="primary" busy=${busy}>Save<//></div>
  <//>`;
}
