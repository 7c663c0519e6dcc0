// Sends a file to be previewed or imported, and follows the server's progress.

import { request, useEffect, useRef, useState } from '../../../lib/ui.js';

const MAX_BYTES = 200 * 2 ** 20;

/** @param {Response} response @param {(event: any) => void} onEvent */
async function readEvents(response, onEvent) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const frames = (rest + piece.value).split('\n\n');
    rest = frames.pop() ?? '';
    for (const frame of frames) onEvent(JSON.parse(frame.slice('data: '.length)));
  }
}

/** The server's last event: "done" or "error". */
async function send(kind, file, query, signal, onProgress) {
  if (file.size > MAX_BYTES) {
    throw new Error('This file is over 200 MB. Split it, or load it with “shopdesk import”.');
  }
  const call = { body: file, query: { ...query, progress: 1 }, signal };
  let last;
  await readEvents(await request(`api/staff/imports/${kind}`, call), (event) => {
    if (event.type === 'progress') onProgress(event);
    else last = event;
  });
  if (!last) throw new Error('The connection broke. Preview the file again to see what was saved.');
  return last;
}

/** `progress` is set while a run lasts, and `report` is how the latest one ended. */
export function useUpload(kind, file) {
  const [progress, setProgress] = useState(/** @type {any} */ (null));
  const [report, setReport] = useState(/** @type {any} */ (null));
  const aborter = useRef(new AbortController());
  useEffect(() => () => aborter.current.abort(), []);

  const run = async (query) => {
    setProgress({ stage: 'uploading', isPreview: query.dry_run });
    const onProgress = (event) => setProgress({ ...event, isPreview: query.dry_run });
    const ending = await send(kind, file, query, aborter.current.signal, onProgress).catch(
      ({ message }) => ({ type: 'error', message }),
    );
    setReport(ending);
    setProgress(null);
  };
  return { progress, report, run };
}
