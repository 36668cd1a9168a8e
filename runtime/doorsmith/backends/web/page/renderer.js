/** Drawing a frame on the canvas, as frame_encoder.py gives it. */

import { PictureCache } from "./pictures.js";
import { ShapeRenderer } from "./shapes.js";

/**
 * @typedef {import("./shapes.js").Rect} Rect
 * @typedef {import("./shapes.js").Shape} Shape
 * @typedef {{size: [number, number], target: Rect, ambient: string, circles: number[][], colours: number[],
 *   falloff: number[][]}} Lights
 * @typedef {{area: Rect, smooth: boolean, particles: number, lights: Lights | null}} Scene
 * @typedef {{viewport: Rect, scale: number, shapes: Shape[]}} UiLayer
 * @typedef {{backdrop: Shape[], scene?: Scene, ui?: UiLayer[], freed?: number[],
 *   added?: Record<number, import("./pictures.js").Picture>}} Message
 */

const COLUMNS = 10;

export class Renderer {
  /** @type {UiLayer[]} */
  #ui = [];
  #lightMap = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  #context;
  #files;
  #text;
  #shapes;
  #pictures;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./game-files.js").GameFiles} files
   * @param {import("./text.js").TextRenderer} text
   */
  constructor(canvas, files, text) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#files = files;
    this.#text = text;
    this.#shapes = new ShapeRenderer(files, text);
    this.#pictures = new PictureCache(files, this.#shapes);
  }

  /**
   * @param {string} json
   * @param {import("./pyodide/ffi.js").PyBuffer} array
   */
  draw(json, array) {
    const context = this.#context;
    /** @type {Message} */
    const { backdrop, scene, ui, added, freed } = JSON.parse(json);
    for (const [number, picture] of Object.entries(added ?? {})) this.#pictures.add(Number(number), picture);
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    this.#shapes.draw(context, backdrop);
    if (scene) {
      const rows = array.getBuffer("f64");
      this.#clipped(scene.area, () => this.#drawScene(scene, /** @type {Float64Array} */ (rows.data)));
      rows.release();
    }
    this.#ui = ui ?? this.#ui;
    for (const { viewport, scale, shapes } of this.#ui) {
      this.#clipped(viewport, () => {
        context.transform(scale, 0, 0, scale, viewport[0], viewport[1]);
        this.#shapes.draw(context, shapes);
      });
    }
    for (const number of freed ?? []) this.#pictures.free(number);
  }

  /**
   * @param {string} text
   * @param {number} size
   * @param {number} maxWidth
   * @param {boolean} bold
   */
  measureText(text, size, maxWidth, bold) {
    const { width, lines, lineHeight } = this.#text.layOut(text, size, maxWidth, bold);
    return JSON.stringify([width, lines.length * lineHeight]);
  }

  /** @param {string} files */
  keepImages(files) {
    this.#files.keepImages(JSON.parse(files));
  }

  /**
   * @param {{toJs(): Uint8Array<ArrayBuffer>} | undefined} data Python's bytes, which last only for this call.
   * @param {boolean} bold
   */
  setFont(data, bold) {
    return this.#text.setFont(data?.toJs(), bold);
  }

  /**
   * @param {Rect} rect
   * @param {() => void} draw
   */
  #clipped(rect, draw) {
    this.#context.save();
    this.#context.beginPath();
    this.#context.rect(...rect);
    this.#context.clip();
    draw();
    this.#context.restore();
  }

  /**
   * @param {Scene} scene
   * @param {Float64Array} rows
   */
  #drawScene({ smooth, particles, lights }, rows) {
    const context = this.#context;
    const firstParticle = rows.length - particles * COLUMNS;
    context.imageSmoothingEnabled = smooth;
    for (let at = 0; at < firstParticle; at += COLUMNS) {
      const image = this.#pictures.get(rows[at]);
      if (!image || !rows[at + 9]) continue;
      context.globalAlpha = rows[at + 9];
      const [width, height] = [rows[at + 7] || image.width, rows[at + 8] || image.height];
      context.drawImage(
        image,
        rows[at + 5],
        rows[at + 6],
        width,
        height,
        rows[at + 1],
        rows[at + 2],
        rows[at + 3],
        rows[at + 4],
      );
    }
    context.globalAlpha = 1;
    if (lights) this.#drawLights(lights);
    for (let at = firstParticle; at < rows.length; at += COLUMNS) {
      context.fillStyle = colourOf(rows[at], rows[at + 9]);
      context.fillRect(rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 3]);
    }
  }

  /** @param {Lights} lights */
  #drawLights({ size: [width, height], target, ambient, circles, colours, falloff }) {
    const map = this.#lightMap;
    // The map's size changes by a pixel as the camera moves, so its canvas only ever grows.
    if (map.canvas.width < width) map.canvas.width = width;
    if (map.canvas.height < height) map.canvas.height = height;
    map.globalCompositeOperation = "source-over";
    map.fillStyle = ambient;
    map.fillRect(0, 0, map.canvas.width, map.canvas.height);
    map.globalCompositeOperation = "screen";
    circles.forEach(([x, y, radius], index) => {
      const gradient = map.createRadialGradient(x, y, 0, x, y, Math.max(0, radius));
      for (const [distance, opacity] of falloff) gradient.addColorStop(distance, colourOf(colours[index], opacity));
      map.fillStyle = gradient;
      map.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    });
    this.#context.globalCompositeOperation = "multiply";
    this.#context.drawImage(map.canvas, 0, 0, width, height, ...target);
    this.#context.globalCompositeOperation = "source-over";
  }
}

/**
 * @param {number} rgb As 0xRRGGBB.
 * @param {number} opacity
 */
function colourOf(rgb, opacity) {
  return `rgba(${rgb >> 16},${(rgb >> 8) & 255},${rgb & 255},${opacity})`;
}
