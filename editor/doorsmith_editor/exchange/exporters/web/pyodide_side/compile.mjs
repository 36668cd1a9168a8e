// Run by Node as `node compile.mjs PYODIDE_FOLDER WORK_FOLDER`. Only Pyodide's own Python can make its bytecode.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [pyodideFolder, work] = process.argv.slice(2);
/** @type {typeof import("pyodide")} */
const { loadPyodide } = await import(pathToFileURL(join(pyodideFolder, "pyodide.mjs")).href);
const pyodide = await loadPyodide();
pyodide.FS.writeFile("/sources.zip", readFileSync(join(work, "sources.zip")));
pyodide.runPython(readFileSync(new URL("compile_sources.py", import.meta.url), "utf8"));
writeFileSync(join(work, "bytecode.zip"), pyodide.FS.readFile("/bytecode.zip"));
