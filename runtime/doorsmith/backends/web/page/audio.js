/** Voices as Web Audio nodes. A browser allows sound only after a key press, a click or a tap. */

import { showNotice, tr } from "./dom.js";

const SAMPLE_RATE = 44_100;
const RAMP_SECONDS = 0.004;

/**
 * @typedef {{file: string, gain: number, loop: boolean, pan: number, source?: AudioBufferSourceNode, amp?: GainNode}} Voice
 * @typedef {{users: number, buffer?: AudioBuffer | null}} LoadedSound The buffer is null if it cannot be decoded.
 */

export class PageAudio {
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {Map<string, LoadedSound>} */
  #sounds = new Map();
  /** @type {Map<number, Voice>} */
  #voices = new Map();
  #paused = false;
  #files;

  /** @param {import("./game-files.js").GameFiles} files */
  constructor(files) {
    this.#files = files;
    document.addEventListener("visibilitychange", () => this.#suspendOrResume());
  }

  /** Call this at every gesture: a phone may have stopped the sound for a call. */
  unlock() {
    if (navigator.userActivation?.hasBeenActive === false || typeof AudioContext !== "function") return;
    this.#context ??= new AudioContext({ latencyHint: "interactive" });
    this.#suspendOrResume();
    this.#startWaiting();
  }

  /** @param {string} file */
  load(file) {
    const sound = this.#sounds.get(file) ?? { users: 0 };
    this.#sounds.set(file, sound);
    if (!sound.users++) this.#decode(file, sound);
  }

  /** @param {string} file */
  unload(file) {
    const sound = this.#sounds.get(file);
    if (sound && !--sound.users) this.#sounds.delete(file);
  }

  /**
   * Before the first gesture music waits, and effects are dropped.
   * @param {number} number
   * @param {string} file
   * @param {number} gain
   * @param {boolean} loop
   * @param {number} pan
   */
  play(number, file, gain, loop, pan) {
    if (!loop && !this.#context) return;
    this.#voices.set(number, { file, gain, loop, pan });
    this.#startWaiting();
  }

  /**
   * @param {number} number
   * @param {number} gain
   */
  setGain(number, gain) {
    const voice = this.#voices.get(number);
    if (!voice) return;
    voice.gain = gain;
    voice.amp?.gain.setTargetAtTime(gain, voice.amp.context.currentTime, RAMP_SECONDS);
  }

  /** @param {number} number */
  stop(number) {
    this.setGain(number, 0);
    const source = this.#voices.get(number)?.source;
    source?.stop(source.context.currentTime + 6 * RAMP_SECONDS);
    this.#voices.delete(number);
  }

  /** @param {number} number */
  isPlaying(number) {
    return this.#voices.has(number);
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    this.#paused = paused;
    this.#suspendOrResume();
  }

  #suspendOrResume() {
    const changing = this.#paused || document.hidden ? this.#context?.suspend() : this.#context?.resume();
    changing?.catch(() => {}); // there is no sound device
  }

  /**
   * @param {string} file
   * @param {LoadedSound} sound
   */
  async #decode(file, sound) {
    try {
      const bytes = this.#files.read(file)?.slice() ?? new Uint8Array();
      sound.buffer = await new OfflineAudioContext(2, 1, SAMPLE_RATE).decodeAudioData(bytes.buffer);
    } catch {
      sound.buffer = null;
      const type = file.slice(file.lastIndexOf("."));
      showNotice(tr("This browser cannot play {type} files, so some sound is missing.", { type }));
    }
    this.#startWaiting();
  }

  #startWaiting() {
    const context = this.#context;
    for (const [number, voice] of this.#voices) {
      const buffer = this.#sounds.get(voice.file)?.buffer;
      if (buffer === null) this.#voices.delete(number);
      if (!context || !buffer || voice.source) continue;
      voice.source = new AudioBufferSourceNode(context, { buffer, loop: voice.loop });
      voice.amp = new GainNode(context, { gain: voice.gain });
      const last = voice.pan ? voice.amp.connect(new StereoPannerNode(context, { pan: voice.pan })) : voice.amp;
      voice.source.connect(voice.amp);
      last.connect(context.destination);
      voice.source.onended = () => {
        last.disconnect();
        this.#voices.delete(number);
      };
      voice.source.start();
    }
  }
}
