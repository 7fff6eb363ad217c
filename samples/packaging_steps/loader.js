// Fetches a game's module and assets, shows the progress, and starts the game.
//
// The page needs an element with the id "loading", with a progress element in it. A failure replaces its contents.
"use strict";

const MODULE = "game_bg.wasm";
const PARALLEL_FETCHES = 6;

/**
 * @param {string} name The file's path from the page's folder.
 * @param {(bytes: number) => void} noteProgress
 * @returns {Promise<Uint8Array>}
 */
async function fetchFile(name, noteProgress) {
  try {
    // Asking the server each time keeps the files of two releases from being mixed.
    const response = await fetch(name.split("/").map(encodeURIComponent).join("/"), { cache: "no-cache" });
    if (!response.ok) {
      throw new Error(`the server answered ${response.status}`);
    }

    const parts = [];
    const reader = response.body.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      noteProgress(part.value.length);
    }
    return new Uint8Array(await new Blob(parts).arrayBuffer());
  } catch (error) {
    throw new Error(`${name} could not be fetched (${error.message}). Check the connection, and reload the page.`);
  }
}

/**
 * @param {HTMLProgressElement} bar
 * @returns {Promise<Map<string, Uint8Array>>} Every file that files.json lists.
 */
async function fetchAll(bar) {
  const { sizes } = JSON.parse(new TextDecoder().decode(await fetchFile("files.json", () => {})));
  const waiting = Object.entries(sizes);
  bar.max = waiting.reduce((sum, [, size]) => sum + size, 0);
  bar.value = 0;

  const files = new Map();
  const work = async () => {
    while (waiting.length > 0) {
      const [name, size] = waiting.shift();
      const bytes = await fetchFile(name, (count) => (bar.value += count));
      // Some servers answer with a page of their own in place of a missing file.
      if (bytes.length !== size) {
        throw new Error(`${name} has ${bytes.length} bytes, and files.json says ${size}. Reload the page.`);
      }
      files.set(name, bytes);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_FETCHES }, work));
  return files;
}

/** @param {HTMLElement} loading */
async function start(loading) {
  if (location.protocol === "file:") {
    throw new Error('the page must come from a server. Run "python3 -m http.server" in its folder.');
  } else if (typeof WebAssembly === "undefined") {
    throw new Error("this browser has no WebAssembly.");
  }

  const files = await fetchAll(loading.querySelector("progress"));
  const module = files.get(MODULE);
  files.delete(MODULE);

  // The engine looks for its files here.
  globalThis.fanlightFiles = files;
  const game = await import("./game.js").catch(() => {
    throw new Error("game.js or a file in snippets could not be fetched. Check the connection, and reload the page.");
  });
  await game.default({ module_or_path: module });
}

{
  const loading = document.getElementById("loading");
  start(loading).catch((error) => {
    // The engine shows its own errors, and then stops the module with a trap.
    if (document.getElementById("fanlight")?.dataset.state !== "failed") {
      console.error(error);
      loading.textContent = `The game cannot start: ${error.message}`;
      loading.role = "alert";
    }
  });
}
