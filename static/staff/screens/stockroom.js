// Telling the stock agent what came in or went out: by camera, microphone or keyboard.

import {
  api,
  Button,
  Card,
  CopyBox,
  Dialog,
  Field,
  FileButton,
  Form,
  html,
  Input,
  Notice,
  Page,
  post,
  useApi,
  useEffect,
  useRef,
  useState,
} from '../../lib/ui.js';
import { Proposal } from './stock/proposal.js';
import { record } from './stock/recorder.js';
import { Trace } from './stock/trace.js';

export const stylesheet = 'stock/stock.css';

function upload(path, name, file) {
  const body = new FormData();
  body.append(name, file);
  return api(path, { body });
}

function PasteDialog({ unread, onSend, onClose }) {
  const [text, setText] = useState(unread);
  return html`<${Dialog} wide title="Paste a bill" onClose=${onClose} onSubmit=${() => onSend(text)}
    footer=${html`<${Button} kind="primary" type="submit">Read the bill<//>`}>
    <${Field} label="Text of the bill" class="mono" rows="12" required value=${text} onValue=${setText} />
  <//>`;
}

function VoiceSetupDialog({ onClose }) {
  return html`<${Dialog} title="Set up voice" onClose=${onClose}>
    <p>Voice needs a speech server. To keep it on your own machine, start whisper.cpp:</p>
    <${CopyBox} text="whisper-server -m ggml-base.en.bin --port 8081" />
    <p>Then restart shopdesk with this setting:</p>
    <${CopyBox} text="SPEECH_URL=http://127.0.0.1:8081/inference" />
    <p class="hint">Any server of OpenAI’s form will do too, with SPEECH_API_KEY. For Modal, set MODAL_SPEECH_ENDPOINT.</p>
  <//>`;
}

function Outcome({ outcome, user, onProposal, onChoice, onEditBill }) {
  const { doing, error, transcript, question, choices, proposal, trace } = outcome;
  return html`
    ${doing && html`<p class="row muted" role="status"><span class="spinner" />${doing}</p>`}
    ${error && html`<${Notice} tone="danger">${error}<//>`}
    ${transcript && html`<${Notice} tone="neutral" icon="mic">I heard: “${transcript}”<//>`}
    ${question && html`<${Notice} icon="circle-question-mark">${question}<//>`}
    ${choices && html`<div class="stockroom-choices">${choices.map(({ op, label }) => html`<${Button} onClick=${() => onChoice(op)}>${label}<//>`)}</div>`}
    ${(question || error) && onEditBill && html`<div><${Button} icon="file-text" onClick=${onEditBill}>Edit the pasted text<//></div>`}
    ${question && html`<${Trace} lines=${trace} />`}
    ${proposal && html`<${Proposal} key=${proposal.id} proposal=${{ ...proposal, trace }} user=${user} onChange=${onProposal} />`}`;
}

export default function Stockroom({ user }) {
  const setup = useApi('api/staff/stockroom');
  const [text, setText] = useState('');
  const [unread, setUnread] = useState('');
  const [dialog, setDialog] = useState('');
  const [outcome, setOutcome] = useState(/** @type {Record<string, any>} */ ({}));
  const recording = useRef(/** @type {{stop: () => void} | null} */ (null));
  const close = () => setDialog('');

  useEffect(() => {
    api('api/warm').catch(() => {});
    return () => recording.current?.stop();
  }, []);

  const ask = async (doing, send, asked = {}) => {
    close();
    setOutcome({ doing });
    const reply = await send().catch((error) => ({ error: error.message }));
    setOutcome({ ...asked, ...reply });
    if (asked.bill) setUnread(reply.proposal ? '' : asked.bill);
    // After a question the words stay in the box, to be completed.
    setText((typed) => (reply.proposal ? '' : reply.transcript || typed));
  };
  const sendCommand = (command, op) =>
    ask('Reading…', () => post('api/stock/command', { text: command, op }), { command });
  const sendBill = (bill) =>
    ask('Reading the bill…', () => post('api/stock/receipt', { text: bill }), { bill });
  const sendFile = (file) => ask('Reading the bill…', () => upload('api/photo', 'image', file));
  const listen = async () => {
    const { stop, audio } = await record();
    recording.current = { stop };
    setOutcome({ doing: 'Listening. Tap Stop when you are done.', isRecording: true });
    const sound = await audio;
    setOutcome({ doing: 'Writing down what you said…' });
    return upload('api/speech', 'audio', sound);
  };
  const speak = () => {
    if (outcome.isRecording) recording.current?.stop();
    else if (setup.data?.has_speech === false) setDialog('voice');
    else ask('Opening the microphone…', listen);
  };
  const busy = Boolean(outcome.doing);

  return html`<${Page} title="Stockroom" subtitle="Say what came in or went out. Stock changes only when an owner approves.">
    <${Card}>
      <${Form} class="stockroom-command" onSubmit=${() => sendCommand(text)}>
        <${Input} aria-label="Stock command" placeholder="Received 12 keyboards" required
          maxlength="1000" enterkeyhint="send" autocomplete="off" value=${text} onValue=${setText} />
        <${Button} kind="primary" type="submit" icon="arrow-right" label="Send" disabled=${busy} />
      <//>
      <div class="stockroom-ways">
        <${FileButton} icon="camera" accept="image/jpeg,image/png" capture="environment" disabled=${busy} onFile=${sendFile}>Photograph a bill<//>
        <${Button} icon=${outcome.isRecording ? 'square' : 'mic'} class=${outcome.isRecording && 'recording'}
          disabled=${busy && !outcome.isRecording} onClick=${speak}>${outcome.isRecording ? 'Stop' : 'Speak'}<//>
        <${FileButton} icon="upload" accept="image/jpeg,image/png,image/heic,image/heif,.heic,image/webp,image/tiff,application/pdf" disabled=${busy} onFile=${sendFile}>Upload a file<//>
        <${Button} icon="file-text" disabled=${busy} onClick=${() => setDialog('paste')}>Paste a bill<//>
      </div>
    <//>
    <${Outcome} outcome=${outcome} user=${user} onChoice=${(op) => sendCommand(outcome.command ?? outcome.transcript, op)}
      onEditBill=${outcome.bill && (() => setDialog('paste'))}
      onProposal=${(proposal) => setOutcome((old) => ({ ...old, proposal }))} />
    ${dialog === 'voice' && html`<${VoiceSetupDialog} onClose=${close} />`}
    ${
      dialog === 'paste' &&
      html`<${PasteDialog} onClose=${close} unread=${unread} onSend=${sendBill} />`
    }
  <//>`;
}
