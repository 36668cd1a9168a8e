// This is written into index.html, so that it runs even where no other file can be loaded, and can say why.
{
  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {import("./main.js").Config} */
  const config = JSON.parse(document.body.dataset.config ?? "");

  /** @param {string} text */
  const tr = (text) => config.words[document.documentElement.lang]?.[text] ?? text;

  /** @param {string} language */
  const setLanguage = (language) => {
    document.documentElement.lang = language;
    document.title = element("name").textContent = element("screen").ariaLabel = tr(config.name);
    element("full-screen").title = element("full-screen").ariaLabel = tr("Full screen");
    element("progress").ariaLabel = tr("Loading");
    element("retry").textContent = tr("Try again");
    element("dismiss").textContent = tr("OK");
  };

  // Only a first guess, for the loading bar. The game chooses once it runs.
  const offered = Object.keys(config.words);
  const guesses = navigator.languages.flatMap((wanted) => [
    offered.find((each) => each === wanted),
    offered.find((each) => each.split("-")[0] === wanted.split("-")[0]),
  ]);
  setLanguage(guesses.find(Boolean) ?? config.language);

  const start = async () => {
    if (location.protocol === "file:") {
      throw new Error(
        "A browser cannot run this game straight from a folder. Upload the folder to a web site, such as itch.io.\n" +
          "To try it here, choose Play › In the browser in Doorsmith, or run “python3 -m http.server --bind 127.0.0.1” " +
          "in the folder and open the address that it prints.",
      );
    }
    if (typeof WebAssembly !== "object" || typeof OffscreenCanvas !== "function") {
      throw new Error(tr("This browser is too old for the game, or has WebAssembly turned off."));
    }
    /** @type {typeof import("./main.js")} */
    const main = await import(`./${config.engine}/main.js`).catch(() => {
      throw new Error(tr("Part of the game could not be downloaded. Check your connection."));
    });
    return main.start(config, tr, setLanguage);
  };

  /** @param {unknown} error */
  const showFailure = (error) => {
    element("loader").hidden = false;
    element("progress").hidden = true;
    element("status").textContent = error instanceof Error ? error.message : String(error);
    element("retry").hidden = location.protocol === "file:";
    element("retry").onclick = () => location.reload();
  };

  const started = start();
  const ready = started.then(() => undefined);
  ready.catch(showFailure);
  started.then((game) => game.crashed.catch(showFailure)).catch(() => {});
  Object.assign(window, {
    doorsmith: {
      ready,
      // Pyodide, with the `WebGame` as its global `game`, for tests and benchmarks.
      python: started.then(
        (game) => game.python,
        () => undefined,
      ),
      /** @param {string} text */
      playTour: async (text) => (await started).playTour(text),
    },
  });
}
