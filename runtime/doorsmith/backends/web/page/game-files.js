/** The game's banks and assets, by their names in the manifest. Each is downloaded once. */

import { download, downloadNow } from "./download.js";

const MAX_DECODED_PIXELS = 32 << 20;

export class GameFiles {
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  #bytes = new Map();
  /** @type {Map<string, ImageBitmap | null>} An image that cannot be decoded is null. */
  #images = new Map();
  /** @type {Map<string, {done: Promise<void>, received: number}>} */
  #pending = new Map();
  /** @type {Map<string, string>} */
  #failures = new Map();
  /** @type {Set<string>} Files of which the browser's cache may hold a bad copy. */
  #suspect = new Set();
  #config;

  /** @param {import("./main.js").Config} config */
  constructor(config) {
    this.#config = config;
  }

  /** @param {string} file */
  size(file) {
    return this.#config.sizes[file] ?? 0;
  }

  /** @param {string} file */
  missingBytes(file) {
    if (this.#isReady(file)) return 0;
    return Math.max(1, this.size(file) - (this.#pending.get(file)?.received ?? 0));
  }

  /** @param {string} file */
  failure(file) {
    return this.#failures.get(file);
  }

  /** @param {string} file */
  request(file) {
    this.fetch(file).catch(() => {}); // `failure` reports it
  }

  /**
   * Download a file, and decode it if it is an image.
   * @param {string} file
   */
  async fetch(file) {
    if (this.#isReady(file)) return;
    let pending = this.#pending.get(file);
    if (!pending) {
      this.#failures.delete(file);
      pending = { received: 0, done: this.#load(file).finally(() => this.#pending.delete(file)) };
      this.#pending.set(file, pending);
    }
    await pending.done;
  }

  /** @param {string} file */
  read(file) {
    if (!this.#bytes.has(file)) {
      try {
        this.#bytes.set(file, downloadNow(this.#url(file)));
      } catch (error) {
        this.#noteFailure(file, error);
      }
    }
    return this.#bytes.get(file);
  }

  /** @param {string} file */
  forget(file) {
    this.#suspect.add(file);
    this.#bytes.delete(file);
    this.#images.delete(file);
  }

  /**
   * Undefined until it is decoded, which this starts. Null if it is missing or damaged.
   * @param {string | null} file
   */
  image(file) {
    if (!file) return null;
    if (!this.#images.has(file) && !this.#failures.has(file)) this.request(file);
    return this.#images.get(file);
  }

  /**
   * Free the other decoded images, if there are many.
   * @param {string[]} files
   */
  keepImages(files) {
    const pixels = [...this.#images.values()].reduce((sum, image) => sum + (image ? image.width * image.height : 0), 0);
    for (const [file, image] of pixels > MAX_DECODED_PIXELS ? this.#images : []) {
      if (files.includes(file)) continue;
      image?.close();
      this.#images.delete(file);
    }
  }

  /** @param {string} file */
  #isReady(file) {
    return this.#bytes.has(file) && (this.#images.has(file) || !(file in this.#config.imageSizes));
  }

  /** @param {string} file */
  async #load(file) {
    let bytes = this.#bytes.get(file);
    try {
      /** @param {number} received */
      const onProgress = (received) => Object.assign(this.#pending.get(file) ?? {}, { received });
      bytes ??= await download(this.#url(file), this.size(file), onProgress, this.#suspect.has(file));
    } catch (error) {
      this.#noteFailure(file, error);
      throw error;
    }
    this.#bytes.set(file, bytes);
    if (file in this.#config.imageSizes) {
      // The desktop takes an image's colours as they are written, whatever profile it has.
      const decoding = createImageBitmap(new Blob([withoutExif(bytes)]), { colorSpaceConversion: "none" });
      this.#images.set(file, await decoding.catch(() => null));
    }
  }

  /**
   * @param {string} file
   * @param {unknown} error
   */
  #noteFailure(file, error) {
    this.#suspect.add(file);
    this.#failures.set(file, /** @type {Error} */ (error).message);
  }

  /** @param {string} file */
  #url(file) {
    return `${this.#config.game}/${file}`;
  }
}

/**
 * A browser would turn a photo as its EXIF data says, and the editor and the desktop do not.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function withoutExif(bytes) {
  const isJpeg = bytes[0] === 0xff && bytes[1] === 0xd8;
  const at = isJpeg ? new TextDecoder("latin1").decode(bytes.subarray(0, 1 << 16)).indexOf("Exif\0\0") : -1;
  return at < 0 ? bytes : bytes.with(at, 0);
}
