/** The numbered pictures of frame_encoder.py: chunks, tiles and sprites. Each is drawn once, and then kept. */

/**
 * @typedef {import("./shapes.js").Point} Point
 * @typedef {import("./shapes.js").Rect} Rect
 * @typedef {OffscreenCanvasRenderingContext2D} Context
 * @typedef {{kind: "tile", image: string | null, source: Rect, flips: number, offset: Point, size: Point}} Tile
 * @typedef {{target: Rect, cell: Point, margin: number, indices: number[][]}} Grid
 * @typedef {{kind: "chunk", size: number, region: Rect, background: string | null, greybox?: Grid,
 *   greyboxTiles?: number[][][], layers: (Grid & {tiles: (Tile | null)[], opacity: number})[]}} Chunk
 * @typedef {{kind: "sprite", size: Point, tint: string | null, image: string | null, source: Rect, flipX: boolean,
 *   flipY: boolean, finish?: Finish}} Sprite
 * @typedef {{size: Point, patches: [...Rect, ...Rect][], share: Point, rotation: number, opacity: number}} Finish
 * @typedef {{kind: "shapes", size: Point, tint: string | null, shapes: import("./shapes.js").Shape[]}} Placeholder
 * @typedef {Tile | Chunk | Sprite | Placeholder} Picture
 */

const MAX_SIDE = 1024; // a larger sprite is kept smaller, and stretched as it is drawn
const [FLIP_DIAGONAL, FLIP_VERTICAL, FLIP_HORIZONTAL] = [1 << 29, 1 << 30, 1 << 31];

export class PictureCache {
  /** @type {Map<number, Picture>} */
  #described = new Map();
  /** @type {Map<number, ImageBitmap>} */
  #drawn = new Map();
  /** @type {ImageBitmap[]} */
  #greybox = [];
  #files;
  #shapes;

  /**
   * @param {import("./game-files.js").GameFiles} files
   * @param {import("./shapes.js").ShapeRenderer} shapes
   */
  constructor(files, shapes) {
    this.#files = files;
    this.#shapes = shapes;
  }

  /**
   * @param {number} number
   * @param {Picture} picture
   */
  add(number, picture) {
    this.#described.set(number, picture);
    if (picture.kind === "chunk" && picture.greyboxTiles) this.#greybox = picture.greyboxTiles.map(imageOfPixels);
  }

  /** @param {number} number */
  free(number) {
    this.#drawn.get(number)?.close();
    this.#drawn.delete(number);
    this.#described.delete(number);
  }

  /**
   * Undefined while an image that it needs is on its way.
   * @param {number} number
   */
  get(number) {
    const picture = this.#described.get(number);
    if (picture && imagesOf(picture).every((file) => this.#files.image(file) !== undefined)) {
      this.#drawn.set(number, this.#draw(picture));
      this.#described.delete(number);
    }
    return this.#drawn.get(number);
  }

  /** @param {Picture} picture */
  #draw(picture) {
    if (picture.kind === "chunk") return paint([picture.size, picture.size], (each) => this.#drawChunk(each, picture));
    if (picture.kind === "tile") return paint(picture.size, (context) => this.#drawTile(context, picture, 0, 0));
    const [width, height] = picture.size;
    const shrink = Math.min(1, MAX_SIDE / Math.max(width, height));
    /** @type {Point} */
    let kept = [Math.ceil(width * shrink), Math.ceil(height * shrink)];
    if (shrink < 1 && picture.kind === "sprite" && !picture.finish?.rotation) {
      kept = picture.finish?.size ?? [picture.source[2], picture.source[3]];
    }
    return paint(kept, (context) => {
      context.scale(kept[0] / width, kept[1] / height);
      context.save();
      if (picture.kind === "sprite") this.#drawSprite(context, picture);
      else this.#shapes.draw(context, picture.shapes);
      context.restore();
      if (picture.tint) {
        context.globalCompositeOperation = "source-atop";
        context.fillStyle = picture.tint;
        context.fillRect(0, 0, width, height);
      }
    });
  }

  /**
   * @param {Context} context
   * @param {Sprite} sprite
   */
  #drawSprite(context, { image, source, size: [width, height], flipX, flipY, finish }) {
    const sheet = this.#files.image(image);
    if (sheet && finish) {
      const part = paint(finish.size, (each) => {
        each.imageSmoothingEnabled = false;
        for (const patch of finish.patches) each.drawImage(sheet, ...patch);
      });
      const [across, down] = [width * finish.share[0], height * finish.share[1]];
      context.imageSmoothingEnabled = Math.round(across) < part.width;
      context.globalAlpha = finish.opacity;
      context.translate(width / 2, height / 2);
      context.rotate((finish.rotation * Math.PI) / 180);
      context.scale(flipX ? -1 : 1, flipY ? -1 : 1);
      context.drawImage(part, -across / 2, -down / 2, across, down);
      part.close();
      return;
    }
    context.imageSmoothingEnabled = width < source[2];
    context.imageSmoothingQuality = "high";
    context.transform(flipX ? -1 : 1, 0, 0, flipY ? -1 : 1, flipX ? width : 0, flipY ? height : 0);
    if (sheet) context.drawImage(sheet, ...source, 0, 0, width, height);
    else drawChequerboard(context, 0, 0, width, height);
  }

  /**
   * @param {Context} context
   * @param {Chunk} chunk
   */
  #drawChunk(context, { size, region, background, greybox, layers }) {
    if (background) {
      context.fillStyle = background;
      context.fillRect(0, 0, size, size);
    }
    context.imageSmoothingEnabled = region[2] > size;
    context.scale(size / region[2], size / region[3]);
    context.translate(-region[0], -region[1]);
    if (greybox) {
      forEachCell(greybox, (index, x, y) => context.drawImage(this.#greybox[index], x, y, ...greybox.cell));
    }
    for (const layer of layers) {
      context.globalAlpha = layer.opacity;
      forEachCell(layer, (index, x, y) => {
        const tile = layer.tiles[index];
        if (tile) this.#drawTile(context, tile, x + tile.offset[0], y + tile.offset[1] + layer.cell[1] - tile.size[1]);
      });
    }
  }

  /**
   * @param {Context} context
   * @param {Tile} tile
   * @param {number} x
   * @param {number} y
   */
  #drawTile(context, { image, source, flips, size: [width, height] }, x, y) {
    const sheet = this.#files.image(image);
    if (!sheet) {
      drawChequerboard(context, x, y, width, height);
    } else if (flips) {
      context.save();
      context.translate(x + width / 2, y + height / 2);
      context.scale(flips & FLIP_HORIZONTAL ? -1 : 1, flips & FLIP_VERTICAL ? -1 : 1);
      if (flips & FLIP_DIAGONAL) context.transform(0, 1, 1, 0, 0, 0);
      context.drawImage(sheet, ...source, -source[2] / 2, -source[3] / 2, source[2], source[3]);
      context.restore();
    } else {
      context.drawImage(sheet, ...source, x, y, width, height);
    }
  }
}

/** @param {Picture} picture */
function imagesOf(picture) {
  if (picture.kind === "chunk")
    return picture.layers.flatMap((layer) => layer.tiles.map((tile) => tile?.image ?? null));
  return picture.kind === "shapes" ? [] : [picture.image];
}

/**
 * @param {Point} size
 * @param {(context: Context) => void} draw
 */
function paint([width, height], draw) {
  const canvas = new OffscreenCanvas(Math.max(1, width), Math.max(1, height));
  draw(/** @type {Context} */ (canvas.getContext("2d")));
  return canvas.transferToImageBitmap();
}

/**
 * @param {Grid} grid
 * @param {(index: number, x: number, y: number) => void} visit Takes the cell's top left, in scene pixels.
 */
function forEachCell({ target, margin, indices }, visit) {
  const across = target[2] / (indices[0].length - 2 * margin);
  const down = target[3] / (indices.length - 2 * margin);
  indices.forEach((cells, row) => {
    const y = target[1] + (row - margin) * down;
    for (let column = 0; column < cells.length; column++) {
      visit(cells[column], target[0] + (column - margin) * across, y);
    }
  });
}

/** @param {number[][]} rows Opaque colours, as 0xAARRGGBB. */
function imageOfPixels(rows) {
  const channels = rows.flat().flatMap((colour) => [(colour >> 16) & 255, (colour >> 8) & 255, colour & 255, 255]);
  const pixels = new ImageData(new Uint8ClampedArray(channels), rows[0].length);
  return paint([pixels.width, pixels.height], (context) => context.putImageData(pixels, 0, 0));
}

/**
 * What stands in for missing art.
 * @param {Context} context
 * @param {Rect} rect
 */
function drawChequerboard(context, ...[x, y, width, height]) {
  context.fillStyle = "#3a1038";
  context.fillRect(x, y, width, height);
  context.fillStyle = "#d94fd0";
  context.fillRect(x, y, width / 2, height / 2);
  context.fillRect(x + width / 2, y + height / 2, width / 2, height / 2);
}
