/** Loading the game, and running its frames. The game itself is the Python runtime's. */

import { PageAudio } from "./audio.js";
import { element, nextTask, offerRetry, setTranslations, showNotice, showProgress, tr } from "./dom.js";
import { download } from "./download.js";
import { GameFiles } from "./game-files.js";
import { forwardInput, gamepadStates, KeyLabels } from "./input.js";
import { startPython } from "./python.js";
import { Renderer } from "./renderer.js";
import { GameScreen } from "./screen.js";
import { PageStorage } from "./storage.js";
import { TextRenderer } from "./text.js";

/**
 * @typedef {object} Config What the export wrote into index.html.
 * @property {string} engine The folder of this code.
 * @property {Record<string, number>} engineSizes
 * @property {string} game The folder of the manifest.
 * @property {{file: string, size: number}} manifest
 * @property {Record<string, number>} sizes Of every bank and asset.
 * @property {Record<string, [number, number]>} imageSizes
 * @property {string[]} atStart The files that the title and the first scene need.
 * @property {string[]} afterStart Those that no bank lists, and so may be needed at any time.
 * @property {string[]} fonts
 * @property {string} name
 * @property {string} language The one that the game is written in.
 * @property {Record<string, Record<string, string>>} words The page's own texts and the game's name, in each language.
 *
 * @typedef {object} WebGame As in game.py.
 * @property {{key_released(code: string): void, wheel_turned(rows: number): void, is_bound(code: string): boolean}} presenter
 * @property {{show(): void, finger_down(id: number, x: number, y: number): void, finger_up(id: number): void,
 *   finger_moved(id: number, x: number, y: number): void, finger_cancelled(id: number): void}} touch
 * @property {() => void} start
 * @property {(seconds: number, width: number, height: number, ratio: number, gamepads: string) => boolean} frame
 * @property {(code: string, isRepeat: boolean, modifier: string) => boolean} key_pressed
 * @property {(x: number, y: number) => void} pointer_moved
 * @property {(x: number, y: number, button: string) => void} pointer_pressed
 * @property {(isOn: boolean, wasAskedFor: boolean) => void} full_screen_changed
 * @property {() => void} focus_lost
 * @property {(text: string) => () => string | undefined} start_tour
 */

const DOWNLOAD_SHARE = 0.8;

/**
 * Resolves once the title or the first scene is drawn.
 * @param {Config} config
 * @param {(text: string) => string} translate
 * @param {(language: string) => void} setLanguage
 */
export async function start(config, translate, setLanguage) {
  setTranslations(translate);
  const files = new GameFiles(config);
  const screen = new GameScreen();
  const text = new TextRenderer();
  const keyLabels = new KeyLabels();
  const page = {
    files,
    renderer: new Renderer(screen.canvas, files, text),
    audio: new PageAudio(files),
    storage: new PageStorage(),
    languages: navigator.languages.join(" "),
    setLanguage,
    canFullScreen: Boolean(document.fullscreenEnabled),
    keyLabel: (/** @type {string} */ code) => keyLabels.get(code),
    setFullScreen: (/** @type {boolean} */ wanted) => screen.setFullScreen(wanted),
  };
  for (const gesture of ["keydown", "pointerup"]) {
    addEventListener(gesture, () => {
      page.audio.unlock();
      screen.onGesture();
    });
  }

  const { pyodide, manifest } = await loadAll(config, files);
  for (const file of config.fonts) {
    const font = files.read(file);
    if (font) await text.loadFont(font);
  }
  /** @type {WebGame} */
  let game;
  try {
    game = pyodide.pyimport("doorsmith.backends.web.game").WebGame(page, manifest, JSON.stringify(config.imageSizes));
    game.start();
  } catch (error) {
    throw explained(error, tr("The game could not start."));
  }
  forwardInput(game, screen);

  const loop = new FrameLoop(game, screen);
  await Promise.race([loop.firstPicture, loop.crashed]);
  element("loader").hidden = true;
  screen.canvas.focus({ preventScroll: true });
  if (page.storage.isRefused) {
    showNotice(tr("This browser does not let the game store data, so saves last only until this page is closed."));
  }
  for (const file of config.afterStart) files.request(file);

  /** @param {string} tour */
  async function playTour(tour) {
    await Promise.allSettled(Object.keys(config.sizes).map((file) => files.fetch(file)));
    const playOn = game.start_tour(String(tour));
    loop.holds++;
    try {
      for (;;) {
        const report = playOn();
        if (report) return JSON.parse(report);
        await nextTask();
      }
    } finally {
      loop.holds--;
    }
  }
  pyodide.globals.set("game", game);
  return { playTour, crashed: loop.crashed, python: pyodide };
}

/**
 * Download all that the start needs, behind the loading bar, and start Python.
 * @param {Config} config
 * @param {GameFiles} files
 */
async function loadAll(config, files) {
  const sizes = [
    ...Object.values(config.engineSizes),
    config.manifest.size,
    ...config.atStart.map((f) => files.size(f)),
  ];
  const total = sizes.reduce((sum, size) => sum + size, 0);
  /** @type {Map<string, number>} */
  const received = new Map();
  /**
   * @param {string} name
   * @param {number} bytes
   */
  const note = (name, bytes) => {
    received.set(name, bytes);
    const share = [...received.values()].reduce((sum, each) => sum + each, 0) / total;
    showProgress(share < 1 ? tr("Loading…") : tr("Starting…"), share * DOWNLOAD_SHARE);
  };
  /**
   * @param {string} url
   * @param {number} size
   */
  const get = (url, size) => retrying(url, (again) => download(url, size, (bytes) => note(url, bytes), again));
  const [pyodide, manifest] = await Promise.all([
    startPython((name) => get(`${config.engine}/${name}`, config.engineSizes[name])).catch((error) => {
      throw explained(error, tr("The game could not start in this browser."));
    }),
    get(`${config.game}/${config.manifest.file}`, config.manifest.size),
    ...config.atStart.map((file) => retrying(file, () => files.fetch(file)).then(() => note(file, files.size(file)))),
  ]);
  showProgress(tr("Starting…"), (1 + DOWNLOAD_SHARE) / 2);
  await nextTask();
  return { pyodide, manifest };
}

/**
 * @template T
 * @param {string} name
 * @param {(again: boolean) => Promise<T>} attempt
 */
async function retrying(name, attempt) {
  for (let again = false; ; again = true) {
    try {
      return await attempt(again);
    } catch (error) {
      const cause = /** @type {Error} */ (error).message;
      await offerRetry(tr("{file} could not be downloaded: {cause}.", { file: name.split("?")[0], cause }));
    }
  }
}

/**
 * An error for the player, with no traceback. The console gets the whole of it.
 * @param {unknown} error
 * @param {string} summary
 */
function explained(error, summary) {
  console.error(error);
  const lines = String(error instanceof Error ? error.message : error).trim();
  return new Error(`${summary}\n${lines.slice(lines.lastIndexOf("\n") + 1).replace(/^[\w.]+: /, "")}`);
}

/** Runs a frame for each of the display's. The game's time stands still while the tab is hidden. */
class FrameLoop {
  /** While this is above 0, no frame runs. */
  holds = 0;
  /** @type {number | undefined} */
  #lastTime;

  /**
   * @param {WebGame} game
   * @param {GameScreen} screen
   */
  constructor(game, screen) {
    const picture = Promise.withResolvers();
    const crash = Promise.withResolvers();
    this.firstPicture = picture.promise;
    this.crashed = crash.promise;
    document.addEventListener("visibilitychange", () => {
      this.#lastTime = undefined;
    });
    /** @param {number} [time] */
    const frame = (time) => {
      const seconds = time && this.#lastTime ? Math.max(0, time - this.#lastTime) / 1000 : 0;
      const isHeld = Boolean(time) && (document.hidden || this.holds > 0);
      this.#lastTime = isHeld ? undefined : time;
      try {
        screen.fit();
        const { width, height } = screen.canvas;
        if (!isHeld && game.frame(seconds, width, height, devicePixelRatio, gamepadStates())) picture.resolve(null);
        requestAnimationFrame(frame);
      } catch (error) {
        crash.reject(explained(error, tr("The game has stopped. Your saves are kept.")));
      }
    };
    frame();
  }
}
