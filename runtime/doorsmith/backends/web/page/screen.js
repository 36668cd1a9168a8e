/** The canvas's size, and full screen. */

import { element } from "./dom.js";

const BUTTON_MS = 2500;

export class GameScreen {
  canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
  /** Whether the game itself asked to leave full screen. */
  askedToLeave = false;
  #fullScreenWanted = false;
  #buttonTimer = 0;

  constructor() {
    const button = element("full-screen");
    button.hidden = !document.fullscreenEnabled;
    button.onclick = () => {
      this.setFullScreen(!document.fullscreenElement);
      this.canvas.focus();
    };
    element("stage").addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") this.#showButton();
    });
  }

  /** Give the canvas one pixel for each of the device's, so that the browser never scales the picture. */
  fit() {
    const { width, height } = this.canvas.getBoundingClientRect();
    const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (this.canvas.width !== across) this.canvas.width = across;
    if (this.canvas.height !== down) this.canvas.height = down;
  }

  /**
   * In device pixels.
   * @param {PointerEvent} event
   * @returns {[number, number]}
   */
  pointOf(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(event.clientX - left) * devicePixelRatio, (event.clientY - top) * devicePixelRatio];
  }

  #showButton() {
    const { classList } = element("full-screen");
    classList.add("shown");
    clearTimeout(this.#buttonTimer);
    this.#buttonTimer = window.setTimeout(() => classList.remove("shown"), BUTTON_MS);
  }

  /**
   * A browser enters full screen only at a gesture, so this may wait for the next.
   * @param {boolean} wanted
   */
  setFullScreen(wanted) {
    this.#fullScreenWanted = wanted;
    this.askedToLeave = !wanted && Boolean(document.fullscreenElement);
    if (wanted) this.onGesture();
    if (this.askedToLeave) document.exitFullscreen();
  }

  onGesture() {
    if (!this.#fullScreenWanted || !document.fullscreenEnabled || navigator.userActivation?.isActive === false) return;
    this.#fullScreenWanted = false;
    document.documentElement
      .requestFullscreen({ navigationUI: "hide" })
      .then(() => navigator.keyboard?.lock(["Escape"])) // so that it opens the menu; holding it leaves full screen
      .catch(() => {}); // the site's frame does not allow it
  }
}
