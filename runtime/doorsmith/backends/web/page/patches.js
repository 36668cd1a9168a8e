/** Putting nine-slice boxes and lines of bitmap letters together, at one pixel for each of their image's. */

const MAX_CACHED_PIXELS = 4 << 20;
const MAX_CACHED_PICTURES = 512;

/** @typedef {Extract<import("./shapes.js").Shape, {0: "PatchShape"}>} PatchShape */

export class PatchPictures {
  /** @type {Map<string, ImageBitmap>} */
  #pictures = new Map();
  /** @type {WeakMap<PatchShape, string>} */
  #keys = new WeakMap();
  /** @type {WeakMap<ImageBitmap, boolean>} */
  #isOpaque = new WeakMap();
  #pixels = 0;
  #files;

  /** @param {import("./game-files.js").GameFiles} files */
  constructor(files) {
    this.#files = files;
  }

  /**
   * Undefined until its image is decoded.
   * @param {PatchShape} shape
   */
  get(shape) {
    const key = this.#keys.get(shape) ?? JSON.stringify(shape.slice(2));
    this.#keys.set(shape, key);
    let picture = this.#pictures.get(key);
    const image = picture ? undefined : this.#files.image(shape[2]);
    if (image) {
      if (this.#pixels > MAX_CACHED_PIXELS || this.#pictures.size >= MAX_CACHED_PICTURES) {
        for (const old of this.#pictures.values()) old.close();
        this.#pictures.clear();
        this.#pixels = 0;
      }
      picture = this.#assembled(shape, image);
      this.#pictures.set(key, picture);
      this.#pixels += picture.width * picture.height;
    }
    return picture;
  }

  /**
   * @param {PatchShape} shape
   * @param {ImageBitmap} image
   */
  #assembled([, , , [width, height], patches, , tint, shaded], image) {
    const context = newContext(width, height);
    if (tint && !this.#isOpaque.has(image)) this.#isOpaque.set(image, isOpaque(image));
    const isOnBlack = Boolean(tint && this.#isOpaque.get(image));
    if (isOnBlack) context.globalCompositeOperation = "lighten"; // or a letter's background would cover its neighbour
    for (const patch of patches) context.drawImage(image, ...patch);
    if (tint) {
      const pixels = context.getImageData(0, 0, width, height);
      applyTint(pixels.data, tint, shaded, isOnBlack);
      context.putImageData(pixels, 0, 0);
    }
    return context.canvas.transferToImageBitmap();
  }
}

/**
 * @param {number} width
 * @param {number} height
 */
function newContext(width, height) {
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.imageSmoothingEnabled = false;
  return context;
}

/** @param {ImageBitmap} image */
function isOpaque(image) {
  const context = newContext(image.width, image.height);
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return false;
  return true;
}

/**
 * Letters on black take their opacity from their brightness.
 * @param {Uint8ClampedArray} data
 * @param {string} colour
 * @param {boolean} shaded
 * @param {boolean} isOnBlack
 */
function applyTint(data, colour, shaded, isOnBlack) {
  const levels = [1, 3, 5, 7].map((at) => parseInt(`${colour}ff`.slice(at, at + 2), 16));
  for (let at = 0; at < data.length; at += 4) {
    const alpha = isOnBlack ? Math.max(data[at], data[at + 1], data[at + 2]) : data[at + 3];
    for (let channel = 0; channel < 3; channel++) {
      data[at + channel] = shaded && !isOnBlack ? (data[at + channel] * levels[channel]) / 255 : levels[channel];
    }
    data[at + 3] = (alpha * levels[3]) / 255;
  }
}
