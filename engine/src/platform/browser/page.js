// The game's part of the page: its canvas, full screen, the cursor, and messages for the player.
//
// The game fills the element whose id is "fanlight". That element's `data-state` becomes "playing", and later "ended"
// or "failed", so that the page's style can follow it.

const NOTICE_MILLISECONDS = 10_000;
/** The time for which the screen stays awake after a gamepad's last input. */
const AWAKE_MILLISECONDS = 5 * 60_000;
const MESSAGE_STYLE = `position: absolute; box-sizing: border-box; padding: 1em; overflow: auto; white-space: pre-wrap;
  color: #fff; background: #101218e8; font: 18px/1.5 system-ui, sans-serif;`;
const COVER_STYLE = `${MESSAGE_STYLE} inset: 0; display: grid; place-content: safe center;`;

const container = document.getElementById("fanlight") ?? addContainer();
/** @type {HTMLCanvasElement | undefined} */
let canvas;
/** @type {HTMLElement | undefined} */
let notice;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let wakeLock;
let wakeTimer = 0;
const context = { isLost: false, wasLost: false };
/** The modes that the game wants. A browser grants each only just after a press. */
const wanted = { fullscreen: false, capture: false };

/** @returns {HTMLElement} A container that fills the window, for a page that has none. */
function addContainer() {
  return addElement(document.body, "div", "position: fixed; inset: 0; background: #000;");
}

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} style
 * @returns {HTMLElement}
 */
function addElement(parent, tag, style, text = "") {
  const element = document.createElement(tag);
  element.style.cssText = style;
  element.textContent = text;
  return parent.appendChild(element);
}

/**
 * Adds the canvas, which fills the container unless it has a fixed size.
 * @param {Uint32Array | undefined} fixedSize The width and height in physical pixels.
 * @returns {HTMLCanvasElement}
 */
export function createCanvas(fixedSize) {
  const [width, height] = fixedSize ? Array.from(fixedSize, (side) => `${side / devicePixelRatio}px`) : ["100%", "100%"];
  canvas = addElement(container, "canvas", `display: block; outline: none; width: ${width}; height: ${height};`);
  container.prepend(canvas);

  canvas.addEventListener("webglcontextlost", (event) => {
    // The browser restores a context only if the event is cancelled.
    event.preventDefault();
    context.isLost = context.wasLost = true;
  });
  canvas.addEventListener("webglcontextrestored", () => (context.isLost = false));

  canvas.addEventListener("keydown", requestWantedModes);
  canvas.addEventListener("pointerup", requestWantedModes);
  // The canvas takes every key that reaches it, and the developer's tools need this one.
  container.addEventListener("keydown", (event) => event.key === "F12" && event.stopPropagation(), { capture: true });
  document.addEventListener("fullscreenchange", () => (wanted.fullscreen = document.fullscreenElement === container));
  // The game ended when the player left the page, so a page that the browser has kept must start again.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  return canvas;
}

/** @returns {boolean} Whether the WebGL context is lost now, or has been since the last call. */
export function takeContextLoss() {
  const hasLoss = context.isLost || context.wasLost;
  context.wasLost = false;
  return hasLoss;
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/** @param {Uint8Array | undefined} png */
export function setIcon(png) {
  const link = document.querySelector("link[rel=icon]") ?? addElement(document.head, "link", "");
  URL.revokeObjectURL(link.href);
  link.rel = "icon";
  link.href = png ? URL.createObjectURL(new Blob([png], { type: "image/png" })) : "data:,";
}

/** Asks for the modes that the game wants and lacks. After a refusal, the next press asks again. */
function requestWantedModes() {
  if (!(navigator.userActivation?.isActive ?? true)) {
    return;
  }

  // A request for full screen uses the press up, so it comes last.
  if (wanted.capture && document.pointerLockElement !== canvas) {
    canvas.requestPointerLock?.()?.catch(() => {});
  }
  if (wanted.fullscreen && document.fullscreenElement !== container) {
    container.requestFullscreen?.().catch(() => {});
  }
}

/** @param {boolean} isOn */
export function setFullscreen(isOn) {
  wanted.fullscreen = isOn;
  requestWantedModes();
  if (!isOn && document.fullscreenElement === container) {
    document.exitFullscreen().catch(() => {});
  }
}

/** @returns {boolean} Whether full screen is on or awaits a press. The player can leave it through the browser. */
export function wantsFullscreen() {
  return wanted.fullscreen;
}

/**
 * @param {boolean} isVisible
 * @param {boolean} isCaptured
 */
export function setCursor(isVisible, isCaptured) {
  container.style.cursor = isVisible ? "" : "none";
  wanted.capture = isCaptured;
  requestWantedModes();
  if (!isCaptured && document.pointerLockElement) {
    document.exitPointerLock();
  }
}

/** Keeps the screen awake for a while. A browser counts only the keyboard and the mouse as activity. */
export function keepScreenAwake() {
  wakeLock ??= navigator.wakeLock?.request("screen").then(
    (lock) => {
      // Hiding the page releases the lock too.
      lock.onrelease = () => (wakeLock = undefined);
      return lock;
    },
    () => undefined,
  );
  clearTimeout(wakeTimer);
  wakeTimer = setTimeout(async () => (await wakeLock)?.release(), AWAKE_MILLISECONDS);
}

/** @returns {boolean} Whether the player has pressed anything yet, before which a browser plays no sound. */
export function allowsSound() {
  return navigator.userActivation?.hasBeenActive ?? true;
}

/** @returns {string[]} The keys and values of the URL's query, in turn. */
export function queryPairs() {
  return [...new URLSearchParams(location.search)].flat();
}

/** Marks the first frame. Later calls do nothing. */
export function notePlaying() {
  if (container.dataset.state !== "playing") {
    container.dataset.state = "playing";
    performance.mark("fanlight-first-frame");
  }
}

/**
 * Shows a message over the game for a few seconds.
 * @param {string} text
 */
export function showNotice(text) {
  notice?.remove();
  const element = addElement(container, "div", `${MESSAGE_STYLE} inset: auto 0 0; pointer-events: none;`, text);
  element.role = "status";
  setTimeout(() => element.remove(), NOTICE_MILLISECONDS);
  notice = element;
}

/** @param {"ended" | "failed"} state */
function stop(state) {
  container.dataset.state = state;
  setFullscreen(false);
  setCursor(true, false);
}

/**
 * Marks the end of the game.
 * @param {boolean} offersRestart Whether to cover the last frame with a button that starts the game again.
 */
export function showEnd(offersRestart) {
  stop("ended");
  if (offersRestart) {
    const button = addElement(addElement(container, "div", COVER_STYLE), "button", "font: inherit; padding: 0.5em 2em;", "Play again");
    button.onclick = () => location.reload();
    button.focus();
  }
}

/**
 * Covers the game with the error that has ended it. Only the first error is shown, since later ones follow from it.
 * @param {string} text
 */
export function showFailure(text) {
  if (!hasFailed()) {
    console.error(text);
    stop("failed");
    addElement(container, "div", COVER_STYLE, text).role = "alert";
  }
}

/** @returns {boolean} */
export function hasFailed() {
  return container.dataset.state === "failed";
}
