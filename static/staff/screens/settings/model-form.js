// Which models answer and how they fare, and what the owner tells them.

import {
  Button,
  Field,
  Form,
  format,
  html,
  Loaded,
  Notice,
  post,
  useAction,
  useApi,
  useForm,
  useState,
} from '../../../lib/ui.js';

const LANGUAGES = ['nl', 'en', 'fr', 'de', 'it', 'pt', 'es'];
const NAMES = new Intl.DisplayNames('en', { type: 'language' });

/** @param {{model: Record<string, any>}} props a result of the test */
export function ModelResult({ model: { id, ok, latency_ms, error, warning } }) {
  return html`<${Notice} tone=${ok ? (warning ? 'warning' : 'success') : 'danger'}>
    <strong>${id}</strong>${ok ? ` answered in ${format.duration(latency_ms / 1000)}.` : `: ${error}`}
    ${warning && html`<p>${warning}</p>`}
  <//>`;
}

/** @param {{action?: unknown}} props */
export function NoModel({ action }) {
  return html`<${Notice} action=${action}>
    No model is set up, so the built-in planner answers. To use a model, set${' '}
    <code>LLM_BASE_URL</code> or <code>HF_TOKEN</code> on the server and restart shopdesk.
  <//>`;
}

function ModelState({ model: { id, failure }, isDefault }) {
  return failure
    ? html`<${Notice} tone="danger"><strong>${id}</strong> cannot answer. ${failure}<//>`
    : html`<p><strong>${id}</strong>${isDefault ? ' answers customers.' : ' is a fallback.'}</p>`;
}

function Instructions({ state: { models, language, house_rules }, onTested }) {
  const { values, bind } = useForm({ language, house_rules });
  const [results, setResults] = useState(/** @type {any[] | null} */ (null));
  const [save, saving] = useAction(() => post('api/staff/model', values), 'Settings saved');
  const [test, testing] = useAction(async () => {
    setResults((await post('api/staff/model/test')).models);
    await onTested();
  });
  const options = [...new Set([...LANGUAGES, language])].map((value) => ({
    value,
    label: NAMES.of(value),
  }));

  if (models.length === 0) return html`<${NoModel} />`;
  return html`<${Form} onSubmit=${save}>
    ${
      results?.map((model) => html`<${ModelResult} model=${model} />`) ??
      models.map((model, index) => html`<${ModelState} model=${model} isDefault=${index === 0} />`)
    }
    <${Field} label="Tone and house rules" rows="4" maxlength="1000" ...${bind('house_rules')}
      placeholder="Be warm and informal. Use British spelling."
      hint="Customers may get the model to repeat this. Put policies in Knowledge instead." />
    <${Field} label="Language of your pages and products" options=${options} ...${bind('language')}
      hint="The model searches in it, and answers in the customer’s language." />
    <div class="row end">
      <${Button} icon="zap" busy=${testing} onClick=${test}>Test the model<//>
      <${Button} type="submit" kind="primary" busy=${saving}>Save<//>
    </div>
  <//>`;
}

export function ModelForm() {
  const resource = useApi('api/staff/model');
  const form = (state) => html`<${Instructions} state=${state} onTested=${resource.reload} />`;
  return html`<${Loaded} of=${resource}>${form}<//>`;
}
