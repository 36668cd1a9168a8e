/** Starting Pyodide, with the runtime and its packages. */

import createPyodideModule from "./pyodide/pyodide.asm.js";
import { loadPyodide } from "./pyodide/pyodide.js";

const ARCHIVES = ["packages.zip", "doorsmith.zip"];

/** @param {(name: string) => Promise<Uint8Array<ArrayBuffer>>} engineFile */
export async function startPython(engineFile) {
  const indexURL = new URL("pyodide/", import.meta.url).href;
  // Pyodide's own downloads show no progress, hang if they fail, and need the server to know WebAssembly's type.
  const served = new Map([
    [`${indexURL}pyodide.asm.wasm`, engineFile("pyodide/pyodide.asm.wasm")],
    [`${indexURL}python_stdlib.zip`, engineFile("pyodide/python_stdlib.zip")],
  ]);
  const archives = Promise.all(ARCHIVES.map(async (name) => ({ name, bytes: await engineFile(name) })));
  const realFetch = window.fetch;
  window.fetch = async (url, options) => {
    const bytes = await served.get(String(url));
    return bytes ? new Response(bytes, { headers: { "Content-Type": "application/wasm" } }) : realFetch(url, options);
  };
  const pyodide = await loadPyodide({
    indexURL,
    createPyodideModule,
    lockFileContents: engineFile("pyodide/pyodide-lock.json").then((bytes) => new TextDecoder().decode(bytes)),
    stdin: () => null,
  }).finally(() => {
    window.fetch = realFetch;
  });
  for (const { name, bytes } of await archives) pyodide.FS.writeFile(`/lib/${name}`, bytes, { canOwn: true });
  pyodide.runPython(`import sys; sys.path[:0] = ${JSON.stringify(ARCHIVES.map((name) => `/lib/${name}`))}`);
  pyodide.pyimport("doorsmith_web_setup");
  return pyodide;
}
