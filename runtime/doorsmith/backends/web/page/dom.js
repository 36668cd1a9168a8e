/** The page's own words: the loading bar, and a notice over the game. They are always set as text. */

/** @type {(text: string) => string} */
let translate = (text) => text;

/** @param {(text: string) => string} lookUp */
export function setTranslations(lookUp) {
  translate = lookUp;
}

/**
 * One of the texts of page_texts.py, in the player's language.
 * @param {string} text
 * @param {Record<string, string>} values
 */
export function tr(text, values = {}) {
  return translate(text).replace(/\{(\w+)\}/g, (braces, name) => values[name] ?? braces);
}

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {number} share From 0 to 1.
 */
export function showProgress(text, share) {
  if (element("retry").hidden) element("status").textContent = text;
  element("progress").setAttribute("value", String(share));
}

/** @type {Promise<void> | undefined} */
let retry;

/**
 * Say what failed, and wait for the player to try again. Failures that come together share one button.
 * @param {string} text
 */
export function offerRetry(text) {
  retry ??= new Promise((resolve) => {
    element("status").textContent = text;
    element("retry").hidden = false;
    element("retry").focus();
    element("retry").onclick = () => {
      element("retry").hidden = true;
      retry = undefined;
      resolve();
    };
  });
  return retry;
}

/** @param {string} text */
export function showNotice(text) {
  element("notice-text").textContent = text;
  element("notice").hidden = false;
  element("dismiss").onclick = () => {
    element("notice").hidden = true;
    element("screen").focus();
  };
}

/** Lets the browser handle events. Unlike a timer, this is not slowed in a hidden tab. */
export function nextTask() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}
