/** Drawing the shapes of presentation/shapes.py. Each comes as its class's name, and then its fields. */

import { PatchPictures } from "./patches.js";

/**
 * @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context
 * @typedef {[x: number, y: number]} Point
 * @typedef {[x: number, y: number, width: number, height: number]} Rect
 * @typedef {[colour: string, width: number, style: string]} Stroke
 * @typedef {["FillShape", rect: Rect, colour: string]
 *   | ["BoxShape", rect: Rect, radius: number, fill: string, stroke: Stroke | null]
 *   | ["PolygonShape", points: Point[], fill: string, stroke: Stroke | null]
 *   | ["EllipseShape", centre: Point, radii: Point, fill: string, stroke: Stroke | null]
 *   | ["LineShape", start: Point, end: Point, stroke: Stroke]
 *   | ["ArcShape", rect: Rect, start: number, span: number, stroke: Stroke]
 *   | ["ArchShape", rect: Rect, bottom: number, fill: string]
 *   | ["TextShape", rect: Rect, text: string, size: number, colour: string, alignment: string, bold: boolean]
 *   | ["ImageShape", rect: Rect, file: string, source: Rect | null, smooth: boolean, opacity: number, clip: Rect | null]
 *   | ["PatchShape", rect: Rect, file: string, size: Point, patches: [...Rect, ...Rect][], smooth: boolean,
 *       tint: string | null, shaded: boolean]
 * } Shape
 */

const DEGREE = Math.PI / 180;

export class ShapeRenderer {
  #files;
  #text;
  #patches;

  /**
   * @param {import("./game-files.js").GameFiles} files
   * @param {import("./text.js").TextRenderer} text
   */
  constructor(files, text) {
    this.#files = files;
    this.#text = text;
    this.#patches = new PatchPictures(files);
  }

  /**
   * @param {Context} context
   * @param {Shape[]} shapes
   */
  draw(context, shapes) {
    for (const shape of shapes) {
      context.beginPath();
      switch (shape[0]) {
        case "FillShape":
          context.fillStyle = shape[2];
          context.fillRect(...shape[1]);
          break;
        case "BoxShape":
          context.roundRect(...shape[1], shape[2]);
          paint(context, shape[3], shape[4]);
          break;
        case "PolygonShape":
          for (const point of shape[1]) context.lineTo(...point);
          context.closePath();
          paint(context, shape[2], shape[3]);
          break;
        case "EllipseShape":
          context.ellipse(...shape[1], ...shape[2], 0, 0, 360 * DEGREE);
          paint(context, shape[3], shape[4]);
          break;
        case "LineShape":
          context.moveTo(...shape[1]);
          context.lineTo(...shape[2]);
          paint(context, null, shape[3]);
          break;
        case "ArcShape":
          addArc(context, shape[1], shape[2], shape[3]);
          paint(context, null, shape[4]);
          break;
        case "ArchShape":
          context.moveTo(shape[1][0], shape[2]);
          addArc(context, shape[1], 180, -180);
          context.lineTo(shape[1][0] + shape[1][2], shape[2]);
          paint(context, shape[3], null);
          break;
        case "TextShape":
          context.fillStyle = shape[4];
          this.#text.draw(context, shape[1], shape[2], shape[3], shape[5], shape[6]);
          break;
        case "ImageShape":
          this.#drawImage(context, shape);
          break;
        case "PatchShape": {
          const picture = this.#patches.get(shape);
          context.imageSmoothingEnabled = shape[5];
          if (picture) context.drawImage(picture, ...shape[1]);
          break;
        }
        default:
          throw new Error(`there is no shape ${/** @satisfies {never} */ (shape)}`);
      }
    }
  }

  /**
   * @param {Context} context
   * @param {Extract<Shape, {0: "ImageShape"}>} shape
   */
  #drawImage(context, [, rect, file, source, smooth, opacity, clip]) {
    const image = this.#files.image(file);
    if (!image) return;
    context.save();
    context.imageSmoothingEnabled = smooth;
    context.globalAlpha = opacity;
    if (clip) {
      context.rect(...clip);
      context.clip();
    }
    if (source) context.drawImage(image, ...source, ...rect);
    else context.drawImage(image, ...rect);
    context.restore();
  }
}

/**
 * Angles are in degrees, anticlockwise from three o'clock.
 * @param {Context} context
 * @param {Rect} rect
 * @param {number} start
 * @param {number} span
 */
function addArc(context, [x, y, width, height], start, span) {
  const [from, to] = [-start * DEGREE, -(start + span) * DEGREE];
  context.ellipse(x + width / 2, y + height / 2, Math.abs(width / 2), Math.abs(height / 2), 0, from, to, span > 0);
}

/**
 * @param {Context} context
 * @param {string | null} fill
 * @param {Stroke | null} stroke
 */
function paint(context, fill, stroke) {
  if (fill) {
    context.fillStyle = fill;
    context.fill();
  }
  if (stroke) {
    const [colour, width, style] = stroke;
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.lineCap = style === "round ends" ? "round" : "square";
    context.lineJoin = "bevel";
    context.setLineDash(style === "dashed" ? [4 * width, 2 * width] : []);
    context.stroke();
  }
}
