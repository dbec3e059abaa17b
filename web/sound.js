// Web Audio, for the program's tunes and live sound.

const RATE = 44_100;
/** In seconds. The page's only thread also draws, and may be away for most of this. */
const AHEAD = 1;
const MOST_TUNES_KEPT = 4;
/** In bytes. Kept tunes must leave room for the drafts. */
const LARGEST_TUNE_KEPT = 20 << 20;

/** @type {AudioContext | undefined} */
let speakers;
/** @type {Map<number, AudioBuffer>} */
const tunes = new Map();
let tunesMade = 0;

/** @returns {number} */
export const sampleRate = () => RATE;

/** @returns {boolean} */
export const waitsForClick = () => speakers?.state === "suspended";

// A page may make no sound until it has been touched.
for (const type of ["pointerup", "keydown"]) addEventListener(type, () => void speakers?.resume(), { capture: true });

/** @type {(seconds: number) => Promise<void>} */
const pause = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

/**
 * @param {Uint8Array<ArrayBuffer>} file
 * @returns {Promise<number>} the tune's number
 */
export async function decode(file) {
  const decoded = await new OfflineAudioContext(2, 1, RATE).decodeAudioData(file.slice().buffer);
  tunes.set(++tunesMade, decoded);
  return tunesMade;
}

/**
 * Left and right by turns. Any further channels go to both.
 * @param {number} number
 * @param {number} first
 * @param {number} count
 * @returns {Float32Array}
 */
export function readFrames(number, first, count) {
  const tune = tunes.get(number);
  if (!tune) return new Float32Array();
  const samples = new Float32Array(2 * Math.max(0, Math.min(count, tune.length - first)));
  for (let channel = 0; channel < tune.numberOfChannels; channel++) {
    const part = tune.getChannelData(channel).subarray(first, first + count);
    const [left, right] = tune.numberOfChannels === 1 ? [1, 1] : channel < 2 ? [1 - channel, channel] : [0.5, 0.5];
    for (let i = 0; i < part.length; i++) {
      samples[2 * i] += left * part[i];
      samples[2 * i + 1] += right * part[i];
    }
  }
  return samples;
}

/** @param {number} number */
export function forget(number) {
  tunes.delete(number);
}

/** @type {(name: string) => string} */
const addressOf = (name) => `tunes/${encodeURIComponent(name)}`;

/**
 * If that fails, the tune must be dropped in again after a reload.
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} file
 */
export function keepTune(name, file) {
  if (file.length > LARGEST_TUNE_KEPT) return;
  const copy = new Response(new Blob([file]));
  const keep = async () => {
    const cache = await caches.open("demolab");
    await cache.put(addressOf(name), copy);
    for (const old of (await cache.keys()).slice(0, -MOST_TUNES_KEPT)) await cache.delete(old);
  };
  keep().catch(() => {});
}

/**
 * @param {string} name
 * @returns {Promise<ArrayBuffer>}
 */
export async function keptTune(name) {
  const kept = await (await caches.open("demolab")).match(addressOf(name));
  if (!kept) throw new Error("not kept");
  return kept.arrayBuffer();
}

/** Plays blocks of sound end to end. Until the page may make sound, it keeps their time in silence. */
export class Output {
  #context = (speakers ??= new AudioContext({ sampleRate: RATE }));
  #volume = new GainNode(this.#context, { gain: 0 });
  #isAudible = false;
  /** The time at which its first frame was due, and the frames since. */
  #start = -Infinity;
  #written = 0;
  #elapsed = 0;

  constructor() {
    this.#volume.connect(this.#context.destination);
  }

  /** @returns {number} the seconds since its first frame was due */
  #follow() {
    const isAudible = this.#context.state === "running";
    const now = isAudible ? this.#context.currentTime : performance.now() / 1000;
    if (isAudible !== this.#isAudible) this.#start = now - this.#elapsed;
    // At first, or after a stall, it starts again a moment from now.
    if (this.#start + this.#written / RATE < now + 0.01) this.#start = now + 0.06 - this.#written / RATE;
    this.#isAudible = isAudible;
    return (this.#elapsed = now - this.#start);
  }

  /**
   * @param {Float32Array} samples left and right by turns
   * @param {number} gain
   * @returns {Promise<void>} once there is room for more
   */
  async write(samples, gain) {
    const [elapsed, length] = [this.#follow(), samples.length / 2];
    if (this.#isAudible && length > 0) {
      const buffer = new AudioBuffer({ numberOfChannels: 2, length, sampleRate: RATE });
      for (const side of [0, 1]) buffer.copyToChannel(samples.filter((_, i) => i % 2 === side), side);
      const block = new AudioBufferSourceNode(this.#context, { buffer });
      block.connect(this.#volume);
      block.start((Math.round(this.#start * RATE) + this.#written) / RATE);
      this.#volume.gain.setTargetAtTime(gain, this.#context.currentTime, 0.01);
    }
    this.#written += length;
    if (this.#written / RATE - elapsed > AHEAD) await pause(length / RATE);
  }

  /** @returns {number} in seconds */
  heard() {
    return this.#follow() - (this.#isAudible ? this.#context.baseLatency + (this.#context.outputLatency || 0) : 0);
  }

  close() {
    this.#volume.disconnect();
  }
}

const TAP = `registerProcessor("tap", class extends AudioWorkletProcessor {
  process([[left, right = left]]) {
    if (left) this.port.postMessage(Float32Array.from({ length: 2 * left.length }, (_, i) => (i % 2 ? right : left)[i >> 1]));
    return true;
  }
});`;

/** Live sound from the microphone, or from a tab or screen that the person picks. */
export class Recorder {
  /** @type {MediaStream | undefined} */
  #stream;
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {Float32Array[]} */
  #blocks = [];
  #wake = () => {};

  /**
   * @param {boolean} isMicrophone
   * @returns {Promise<number>} the frames a second
   */
  async open(isMicrophone) {
    const devices = navigator.mediaDevices;
    if (!devices) throw new Error("a page can listen only over https");
    // These are made for speech, and would take most of the music out.
    const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    this.#stream = await (isMicrophone ? devices.getUserMedia({ audio }) : devices.getDisplayMedia({ audio, video: true }));
    if (this.#stream.getAudioTracks().length === 0) throw new Error("what was shared has no sound");
    const context = (this.#context = new AudioContext());
    await context.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(TAP)}`);
    const tap = new AudioWorkletNode(context, "tap", { numberOfOutputs: 0 });
    tap.port.addEventListener("message", ({ data }) => {
      this.#blocks.push(data);
      this.#wake();
    });
    tap.port.start();
    context.createMediaStreamSource(this.#stream).connect(tap);
    return context.sampleRate;
  }

  /** @returns {Promise<Float32Array>} left and right by turns, or nothing if none comes soon */
  async next() {
    if (this.#blocks.length === 0) {
      await Promise.race([new Promise((wake) => (this.#wake = () => wake(undefined))), pause(0.2)]);
    }
    if (this.#stream?.getAudioTracks()[0].readyState !== "live") throw new Error("the device has gone");
    return this.#blocks.shift() ?? new Float32Array();
  }

  close() {
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
    void this.#context?.close();
  }
}
