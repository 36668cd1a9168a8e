/** `localStorage`, or memory where the browser refuses that. */

export class PageStorage {
  /** @type {Storage | undefined} */
  #stored;
  /** @type {Map<string, string>} */
  #memory = new Map();

  constructor() {
    const probe = "doorsmith/probe";
    try {
      // Storage that is only full still holds saves to read. Storage that is refused, or has no room at all, holds none.
      if (!localStorage.length) localStorage.setItem(probe, "");
      localStorage.removeItem(probe);
      this.#stored = localStorage;
    } catch {
      this.#stored = undefined;
    }
  }

  get isRefused() {
    return !this.#stored;
  }

  /** @param {string} key */
  get(key) {
    return (this.#stored ? this.#stored.getItem(key) : this.#memory.get(key)) ?? undefined;
  }

  /**
   * Gives the cause if it fails.
   * @param {string} key
   * @param {string} value
   */
  set(key, value) {
    try {
      if (this.#stored) this.#stored.setItem(key, value);
      else this.#memory.set(key, value);
      return undefined;
    } catch {
      return "the browser has no room left for this site's data";
    }
  }

  /** @param {string} key */
  remove(key) {
    this.#stored?.removeItem(key);
    this.#memory.delete(key);
  }

  keys() {
    return JSON.stringify(this.#stored ? Object.keys(this.#stored) : [...this.#memory.keys()]);
  }
}
