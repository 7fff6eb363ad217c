// The files that the page has fetched, and over them the files in the browser's storage.
//
// A name is a path from the page's folder. A saved file is the item "fanlight/TITLE/NAME" of localStorage, with one
// character for each byte.

/** @type {Map<string, Uint8Array>} The files that the page fetched before it started the game. */
const fetched = globalThis.fanlightFiles ?? new Map();

/** @type {Set<string>} Every folder that has a fetched file in it, however deep. */
const fetchedFolders = new Set([""]);
for (const name of fetched.keys()) {
  for (const slash of name.matchAll(/\//g)) {
    fetchedFolders.add(name.slice(0, slash.index));
  }
}

/** @type {string | undefined} The start of the keys of this game's items. */
let prefix;
/** @type {string | undefined} A message for the player about the storage's last failure. */
let fault;
let hasReportedBlock = false;

/** @param {string} title */
export function openStorage(title) {
  prefix = `fanlight/${encodeURIComponent(title)}/`;
}

/** @returns {string | undefined} */
export function takeStorageFault() {
  const message = fault;
  fault = undefined;
  return message;
}

/** @returns {Storage | undefined} The storage, unless it is blocked or has not been opened. */
function storage() {
  try {
    // One browser throws when storage is switched off, and another gives null.
    localStorage.length;
    return prefix === undefined ? undefined : localStorage;
  } catch {
    if (!hasReportedBlock) {
      fault = "This browser blocks the game's storage, so settings and progress are not kept.";
      hasReportedBlock = true;
    }
    return undefined;
  }
}

/** @returns {string[]} */
function savedNames() {
  const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(prefix));
  return keys.map((key) => key.slice(prefix.length));
}

function checkOpened() {
  if (prefix === undefined) {
    throw new Error("the browser's storage cannot be used before App::new has given the game's title");
  }
}

/**
 * @param {string} name
 * @returns {Uint8Array | undefined}
 */
export function readFile(name) {
  if (!fetched.has(name)) {
    checkOpened();
  }

  const saved = storage()?.getItem(prefix + name) ?? undefined;
  if (saved === undefined) {
    return fetched.get(name);
  } else if (/[^\0-\xff]/.test(saved)) {
    throw new Error("its item in the browser's storage has a character that is not a byte");
  }
  return Uint8Array.from(saved, (character) => character.charCodeAt(0));
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function writeFile(name, bytes) {
  checkOpened();
  const items = storage();
  if (items === undefined) {
    throw new Error("the browser's storage is blocked");
  }

  try {
    items.setItem(prefix + name, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  } catch {
    fault = "The browser's storage for this site is full, so the last change was not saved. Earlier saves are kept.";
    throw new Error("the browser's storage is full");
  }
}

/**
 * @param {string} name
 * @returns {number | undefined}
 */
export function fileSize(name) {
  return (storage()?.getItem(prefix + name) ?? fetched.get(name))?.length;
}

/**
 * @param {string} name
 * @returns {boolean}
 */
export function isFolder(name) {
  return fetchedFolders.has(name) || savedNames().some((saved) => saved.startsWith(`${name}/`));
}

/**
 * @param {string} name
 * @returns {string[]}
 */
export function listFolder(name) {
  const start = name === "" ? "" : `${name}/`;
  const inside = [...fetched.keys(), ...savedNames()].filter((path) => path.startsWith(start));
  return [...new Set(inside.map((path) => path.slice(start.length).split("/")[0]))];
}

/** @param {string} name */
export function removeFile(name) {
  storage()?.removeItem(prefix + name);
}
