/** Passing keys, the mouse, touches and gamepads to the game. */

const BUTTONS = ["left", "other", "right"];
const MODIFIERS = /^(Control|Alt|Meta)/;

/** What the player's layout prints on each key. Where a browser does not say, it is learnt from their typing. */
export class KeyLabels {
  /** @type {Map<string, string>} */
  #labels = new Map();

  constructor() {
    navigator.keyboard
      ?.getLayoutMap()
      .then((layout) => layout.forEach((label, code) => void this.#labels.set(code, label)))
      .catch(() => {}); // not in another site's frame
    addEventListener("keydown", (event) => {
      const isPlain = !(event.shiftKey || event.altKey || event.ctrlKey || event.metaKey);
      if (isPlain && event.key.trim().length === 1) this.#labels.set(event.code, event.key);
    });
  }

  /** @param {string} code */
  get(code) {
    return this.#labels.get(code)?.toUpperCase();
  }
}

/**
 * @param {import("./main.js").WebGame} game
 * @param {import("./screen.js").GameScreen} screen
 */
export function forwardInput(game, screen) {
  const { presenter, touch } = game;
  const { canvas } = screen;
  let holdsControl = false;
  // No page can stop Ctrl+W, so where Control is one of the game's keys, the browser is made to ask first.
  addEventListener("beforeunload", (event) => {
    if (holdsControl && presenter.is_bound("ControlLeft")) event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    const held = event.ctrlKey ? "ControlLeft" : event.altKey ? "AltLeft" : event.metaKey ? "MetaLeft" : "";
    const modifier = MODIFIERS.test(event.code) ? "" : held;
    holdsControl = event.ctrlKey;
    const isForAButton = event.target instanceof HTMLButtonElement && ["Enter", "Space", "Tab"].includes(event.code);
    if (!isForAButton && game.key_pressed(event.code, event.repeat, modifier)) event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    holdsControl = event.ctrlKey;
    // On macOS no other key's release arrives while Command is held.
    if (event.code.startsWith("Meta")) game.focus_lost();
    else presenter.key_released(event.code);
  });
  addEventListener("blur", () => game.focus_lost());
  document.addEventListener("visibilitychange", () => game.focus_lost());
  document.addEventListener("fullscreenchange", () => {
    game.full_screen_changed(Boolean(document.fullscreenElement), screen.askedToLeave);
    screen.askedToLeave = false;
  });
  canvas.addEventListener("wheel", (event) => presenter.wheel_turned(Math.sign(event.deltaY)), { passive: true });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus(); // in a frame, the keys come only once it has the focus
    if (event.pointerType === "touch") touch.finger_down(event.pointerId, ...screen.pointOf(event));
    else game.pointer_pressed(...screen.pointOf(event), BUTTONS[event.button] ?? "other");
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") touch.finger_moved(event.pointerId, ...screen.pointOf(event));
    else game.pointer_moved(...screen.pointOf(event));
  });
  canvas.addEventListener("pointerup", (event) => touch.finger_up(event.pointerId));
  canvas.addEventListener("pointercancel", (event) => touch.finger_cancelled(event.pointerId));
  if (matchMedia("(pointer: coarse)").matches) touch.show();
}

/** As JSON: each one's index, name, buttons and axes. */
export function gamepadStates() {
  try {
    const pads = navigator.getGamepads().filter((pad) => pad !== null);
    return JSON.stringify(pads.map((pad) => [pad.index, pad.id, pad.buttons.map((each) => each.value), pad.axes]));
  } catch {
    return "[]"; // the site's frame does not allow them
  }
}
