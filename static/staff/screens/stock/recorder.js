// Records from the microphone.

const RATE = 16000;
const SILENCE = 0.01;
const MOST_SECONDS = 60;

/** @param {Float32Array} samples */
function encodeWav(samples) {
  const header = new DataView(new ArrayBuffer(44));
  new Uint8Array(header.buffer).set(
    new TextEncoder().encode(`RIFF....WAVEfmt ${'.'.repeat(20)}data`),
  );
  const size = samples.length * 2;
  const [mono, pcm, bits] = [1, 1, 16];
  const fields = {
    4: size + 36,
    16: 16,
    20: pcm | (mono << 16),
    24: RATE,
    28: RATE * 2,
    32: 2 | (bits << 16),
    40: size,
  };
  for (const [offset, value] of Object.entries(fields))
    header.setUint32(Number(offset), value, true);
  const body = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 0x7fff);
  return new Blob([header, body], { type: 'audio/wav' });
}

/**
 * Browsers record WebM or MP4, which whisper.cpp reads only with ffmpeg's help; every server
 * reads WAV. Silence is caught here, since Whisper makes words of it.
 * @param {Blob} recording
 */
async function asWav(recording) {
  const decoder = new OfflineAudioContext(1, 1, RATE);
  const audio = await decoder.decodeAudioData(await recording.arrayBuffer()).catch(() => null);
  if (!audio) return recording;
  const samples = audio.getChannelData(0);
  if (samples.every((sample) => Math.abs(sample) < SILENCE)) {
    throw new Error('The recording is silent. Check the microphone and try again.');
  }
  return encodeWav(samples);
}

/** @returns {Promise<{stop: () => void, audio: Promise<Blob>}>} */
export async function record() {
  if (!navigator.mediaDevices) throw new Error('Browsers allow the microphone only over HTTPS.');
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
    throw new Error('The microphone is not available. Allow it in the browser’s site settings.');
  });
  const recorder = new MediaRecorder(stream);
  const stop = () => {
    if (recorder.state === 'recording') recorder.stop();
  };
  const limit = setTimeout(stop, MOST_SECONDS * 1000);
  const audio = new Promise((resolve) => {
    recorder.ondataavailable = ({ data }) => {
      clearTimeout(limit);
      for (const track of stream.getTracks()) track.stop();
      resolve(asWav(data));
    };
  });
  recorder.start();
  return { stop, audio };
}
