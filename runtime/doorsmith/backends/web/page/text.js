/** Wrapping, measuring and drawing text in the game's font. */

const SYSTEM_FONT = "system-ui, sans-serif";
const MAX_LAYOUTS = 1000;
// A line may break after spaces, after a hyphen, or beside a Chinese or Japanese character, as in line_breaks.py.
const IDEOGRAPHIC = "[\\u2e80-\\u9fff\\uf900-\\ufaff\\uff00-\\uffef\\u{20000}-\\u{3ffff}]";
const NEVER_FIRST =
  "[ !),.:;?\\]}%»’”…‥、。〉》」』】〕〗〙〟・ー〜々ゝゞヽヾぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ！％），．：；？］｝～｡｣､\\p{M}]";
const NEVER_LAST = "[(\\[{«‘“〈《「『【〔〖〘〝（［｛｢]";
const BREAK = new RegExp(
  `(?<=[ \\u200b-])(?<!« )(?![ !?:;»])|(?:(?<=${IDEOGRAPHIC})|(?=${IDEOGRAPHIC}))(?<!${NEVER_LAST})(?!${NEVER_FIRST})`,
  "u",
);

/** @typedef {{lines: {text: string, width: number}[], width: number, ascent: number, lineHeight: number}} TextLayout */

export class TextRenderer {
  #families = { usual: "", bold: "" };
  /** @type {{bytes: Uint8Array, face: FontFace}[]} */
  #faces = [];
  /** @type {Map<string, TextLayout>} */
  #layouts = new Map();
  #measurer = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

  /**
   * Get a font ready for `setFont`, in case the browser reads fonts in the background.
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  async loadFont(bytes) {
    await this.#faceOf(bytes).loaded.catch(() => undefined);
  }

  /**
   * Gives whether it is a font. If not, the usual one is used.
   * @param {Uint8Array<ArrayBuffer> | undefined} bytes
   * @param {boolean} bold
   */
  setFont(bytes, bold) {
    const face = bytes && this.#faceOf(bytes);
    const family = face && face.status !== "error" ? face.family : "";
    this.#families[bold ? "bold" : "usual"] = family;
    this.#layouts.clear();
    return Boolean(family);
  }

  /**
   * @param {string} text
   * @param {number} size
   * @param {number} maxWidth
   * @param {boolean} bold
   */
  layOut(text, size, maxWidth, bold) {
    const key = `${size} ${maxWidth} ${bold} ${text}`;
    let layout = this.#layouts.get(key);
    if (!layout) {
      if (this.#layouts.size >= MAX_LAYOUTS) this.#layouts.clear();
      layout = this.#wrap(text, size, maxWidth, bold);
      this.#layouts.set(key, layout);
    }
    return layout;
  }

  /**
   * @param {import("./shapes.js").Context} context
   * @param {import("./shapes.js").Rect} rect
   * @param {string} text
   * @param {number} size
   * @param {string} alignment
   * @param {boolean} bold
   */
  draw(context, [x, y, width, height], text, size, alignment, bold) {
    const { lines, ascent, lineHeight, width: textWidth } = this.layOut(text, size, width, bold);
    const across = alignment === "centre" ? 0.5 : alignment.endsWith("right") ? 1 : 0;
    const down = alignment.startsWith("top") ? 0 : alignment.startsWith("bottom") ? 1 : 0.5;
    const top = y + (height - lines.length * lineHeight) * down;
    context.save();
    if (textWidth > width + 1 || lines.length * lineHeight > height + 1) {
      context.beginPath();
      context.rect(x, y, width, height);
      context.clip();
    }
    this.#setFont(context, size, bold);
    lines.forEach((line, index) => {
      context.fillText(line.text, x + (width - line.width) * across, top + index * lineHeight + ascent);
    });
    context.restore();
  }

  /**
   * @param {string} text
   * @param {number} size
   * @param {number} maxWidth
   * @param {boolean} bold
   * @returns {TextLayout}
   */
  #wrap(text, size, maxWidth, bold) {
    const measurer = this.#measurer;
    this.#setFont(measurer, size, bold);
    /** @param {string} line */
    const measured = (line) => ({ text: line.trimEnd(), width: measurer.measureText(line.trimEnd()).width });
    const lines = [];
    for (const paragraph of text.split("\n")) {
      let line = "";
      for (const word of paragraph.split(BREAK)) {
        // A box that was sized from a measured line may come back a rounding error too narrow.
        if (word && line.trim() && measured(line + word).width > maxWidth + 0.01) {
          lines.push(measured(line));
          line = "";
        }
        line += word;
      }
      lines.push(measured(line));
    }
    const metrics = measurer.measureText("M");
    const ascent = metrics.fontBoundingBoxAscent;
    const width = Math.max(...lines.map((line) => line.width));
    return { lines, width, ascent, lineHeight: ascent + metrics.fontBoundingBoxDescent };
  }

  /**
   * @param {import("./shapes.js").Context} context
   * @param {number} size
   * @param {boolean} bold
   */
  #setFont(context, size, bold) {
    const ownBold = bold && this.#families.bold;
    const families = [ownBold, this.#families.usual, SYSTEM_FONT].filter(Boolean).join(", ");
    context.font = `${bold && !ownBold ? "bold " : ""}${size}px ${families}`;
    context.textRendering = "geometricPrecision"; // so that text is as wide as measured, at any scale
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  #faceOf(bytes) {
    const known = this.#faces.find(
      (each) => each.bytes.length === bytes.length && each.bytes.every((byte, at) => byte === bytes[at]),
    );
    if (known) return known.face;
    const face = new FontFace(`DoorsmithGameFont${this.#faces.length}`, bytes);
    face.loaded.then(
      () => this.#layouts.clear(),
      () => {}, // `setFont` reports it
    );
    document.fonts.add(face);
    this.#faces.push({ bytes, face });
    return face;
  }
}
