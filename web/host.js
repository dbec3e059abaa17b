// What the program asks of the page.

const page = /** @type {HTMLCanvasElement} */ (document.getElementById("demolab"));
let closingLosesWork = false;

/** @returns {HTMLCanvasElement} */
export const canvas = () => page;

/** @returns {boolean} */
export const isPlayer = () => new URLSearchParams(location.search).has("play");

/** @returns {string} */
export const site = () => location.origin + location.pathname;

/**
 * The share code in the address. The workbench removes it, so that a reload brings back the visitor's edits.
 * @returns {string | undefined}
 */
export function takeLink() {
  const link = location.hash.slice(1) || undefined;
  if (!isPlayer()) history.replaceState(null, "", site());
  return link;
}

/**
 * Puts words over the page. No words clear it.
 * @param {string} message
 */
export function tell(message) {
  document.getElementById("status")?.replaceChildren(...(message ? [message] : []));
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/**
 * A hidden tab's timers fire only once a second, so there a mere pause is a message instead.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((wake) => {
    if (milliseconds > 0 || !document.hidden) {
      setTimeout(wake, milliseconds);
      return;
    }
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => wake(port1.close()));
    port1.start();
    port2.postMessage(null);
  });
}

/**
 * Where it is refused, as on an iPhone, the picture still fills the page.
 * @param {boolean} isFullScreen
 */
export function setFullScreen(isFullScreen) {
  if (isFullScreen) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) void document.exitFullscreen();
}

// The browser keeps the Escape that ends full screen to itself.
document.addEventListener("fullscreenchange", () => {
  if (document.fullscreenElement) return;
  for (const type of ["keydown", "keyup"]) page.dispatchEvent(new KeyboardEvent(type, { key: "Escape", code: "Escape" }));
});

// These are the workbench's keys, and must not open the browser's address bar, search, bookmarks or help too.
addEventListener(
  "keydown",
  (event) => {
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
    if (!isPlayer() && (/^F(1|3|4|11)$/.test(event.key) || (isCommand && /^[legdyfh]$/i.test(event.key)))) event.preventDefault();
  },
  { capture: true },
);

// A pasted picture or font comes in as if it had been dropped, since the canvas takes only pasted text.
addEventListener(
  "paste",
  (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length === 0) return;
    event.stopPropagation();
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(files[0]);
    page.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  },
  { capture: true },
);

/** @param {boolean} losesWork */
export function setClosingLosesWork(losesWork) {
  closingLosesWork = losesWork;
}

addEventListener("beforeunload", (event) => closingLosesWork && event.preventDefault());

/**
 * Fails where there is no clipboard, as on plain http, or where it is refused.
 * @param {string} text
 * @returns {Promise<void>}
 */
export const copyText = async (text) => navigator.clipboard.writeText(text);

/** @param {string} text */
export function showForCopying(text) {
  const field = /** @type {HTMLTextAreaElement} */ (document.querySelector("dialog textarea"));
  field.value = text;
  field.closest("dialog")?.showModal();
  field.select();
}

/**
 * @param {Uint8Array<ArrayBuffer>} png
 * @returns {Promise<void>}
 */
export const copyPng = async (png) =>
  navigator.clipboard.write([new ClipboardItem({ "image/png": new Blob([png], { type: "image/png" }) })]);

/** A file that is gathered in parts, which the browser may keep on disk. */
export class Download {
  /** @type {Blob[]} */
  #parts = [];

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  add(bytes) {
    this.#parts.push(new Blob([bytes]));
  }

  /**
   * @param {string} name
   * @returns {Promise<void>}
   */
  async offer(name) {
    const file = new Blob(this.#parts);
    // A part that the browser had no room for shows only when it is read.
    await file.slice(-1).arrayBuffer();
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
  }
}
