/** Downloading one file whose size is known. */

import { tr } from "./dom.js";

const STALL_MS = 30_000;

/**
 * Rejects with an error whose message is meant for the player.
 * @param {string} url
 * @param {number} size
 * @param {(received: number) => void} onProgress
 * @param {boolean} afresh Whether to pass over the browser's cache, which may hold a bad copy.
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function download(url, size, onProgress, afresh) {
  const abort = new AbortController();
  let timer = setTimeout(() => abort.abort(), STALL_MS);
  const bytes = new Uint8Array(size);
  let received = 0;
  let status = 0;
  try {
    const response = await fetch(url, { signal: abort.signal, cache: afresh ? "reload" : "default" });
    status = response.ok ? 0 : response.status;
    const reader = response.ok ? response.body?.getReader() : undefined;
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      if (received + part.value.length <= size) bytes.set(part.value, received);
      received += part.value.length;
      onProgress(Math.min(received, size));
      clearTimeout(timer);
      timer = setTimeout(() => abort.abort(), STALL_MS);
    }
  } catch {
    throw new Error(tr("the connection was lost"));
  } finally {
    clearTimeout(timer);
  }
  if (status) throw new Error(`the server answered ${status}`);
  if (received !== size) throw new Error(`the server sent ${received} bytes in place of ${size}`);
  return bytes;
}

/**
 * As `download`, but it holds up the page. It is for a file that the game needs in the middle of a tick.
 * @param {string} url
 */
export function downloadNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  // A blocking request can give only text. In this charset the low byte of each character is the file's byte.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  try {
    request.send();
  } catch {
    throw new Error(tr("the connection was lost"));
  }
  if (request.status !== 200) throw new Error(`the server answered ${request.status}`);
  const text = request.responseText;
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
