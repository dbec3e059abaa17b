// The page is one canvas, so controls are found by their places in a 1280x800 window.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { PNG } from "pngjs";
import { demolab } from "./site.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ x: number, y: number }} Place */

export const OPEN = { x: 123, y: 22 };
export const SAVE = { x: 182, y: 22 };
export const SHARE = { x: 1171, y: 22 };
export const EXPORT = { x: 1236, y: 22 };
export const EXPORT_GIF = { x: 1211, y: 372 };
export const MUSIC = { x: 470, y: 574 };
export const MICROPHONE = { x: 360, y: 456 };
export const CANVAS_SIZE = { x: 850, y: 574 };
export const CANVAS_WIDTH = { x: 664, y: 531 };
export const CANVAS_HEIGHT = { x: 729, y: 531 };
export const FIRST_ANSWER = { x: 510, y: 360 };
export const DRAFTS = { x: 153, y: 68 };
export const FIRST_CARD_MENU = { x: 172, y: 227 };
export const DELETE = { x: 198, y: 290 };
export const DELETE_FOR_GOOD = { x: 796, y: 86 };
export const FIRST_SLIDER = { x: 1110, y: 129 };
/** On the picture, whether or not the editor is open. */
export const PICTURE = { x: 700, y: 200, width: 200, height: 200 };

/**
 * @param {object} preset
 * @returns {string}
 */
export const fragment = (preset) => `#${demolab(["share", "-"], JSON.stringify(preset))}`;

/**
 * @param {Page} page
 * @param {string} what
 * @param {(rgba: Buffer) => boolean} isSeen
 * @returns {Promise<Buffer>}
 */
export async function see(page, what, isSeen, clip = PICTURE) {
  for (const end = Date.now() + 90_000; Date.now() < end; ) {
    const { data } = PNG.sync.read(await page.screenshot({ clip, omitBackground: true }));
    if (isSeen(data)) return data;
  }
  assert.fail(`never saw ${what}`);
}

/** @type {(rgba: Buffer) => boolean} */
export const isBlue = (rgba) => rgba.some((_, i) => i % 4 === 0 && rgba[i] < 60 && rgba[i + 2] > 150);

/** @type {(page: Page, from: Place, to?: Place) => Promise<void>} */
export async function press(page, from, to = from) {
  const { mouse } = page;
  // With frames between, a slow machine would turn a click into a long press.
  const steps = to === from ? [() => mouse.click(to.x, to.y)] : [() => mouse.down(), () => mouse.move(to.x, to.y), () => mouse.up()];
  for (const step of [() => mouse.move(from.x, from.y), ...steps]) {
    await step();
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }
}

/** @type {(page: Page, button: Place) => Promise<string>} */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return file.path();
}

/** @type {(page: Page) => Promise<any>} */
export const savedPreset = async (page) => JSON.parse(demolab(["show", await download(page, SAVE)]));

export const BLUE_FIRE = { effect: "fire", name: "Blue", palette: { colors: ["#000000", "#0000ff", "#0080ff", "#00ffff"] } };

/**
 * What the site keeps in a folder of its store.
 * @param {Page} page
 * @param {string} folder
 * @returns {Promise<string[]>}
 */
export const stored = (page, folder) =>
  page.evaluate(async (name) => {
    const store = await import(new URL("store.js", location.href).href);
    /** @type {[string, number][]} */
    const listed = JSON.parse(await store.list(name));
    return Promise.all(listed.map(([key]) => store.read(key)));
  }, folder);

/** @type {(what: string, hasHappened: () => Promise<boolean>) => Promise<void>} */
export async function until(what, hasHappened) {
  for (const end = Date.now() + 90_000; !(await hasHappened()); await setTimeout(100)) {
    assert.ok(Date.now() < end, `this never happened: ${what}`);
  }
}

/** @type {(page: Page, words: string) => Promise<void>} */
export const untilDrafted = (page, words) =>
  until(`a draft with ${words}`, async () => (await stored(page, "autosave")).some((text) => text.includes(words)));

/** @type {(page: Page, address: string) => Promise<Buffer>} */
export const openBlueFire = async (page, address) => {
  await page.goto(address + fragment(BLUE_FIRE));
  return see(page, "blue flames", isBlue);
};

/** Drags the first slider past one end. @type {(page: Page, x: number) => Promise<void>} */
export const slide = (page, x) => press(page, FIRST_SLIDER, { x, y: FIRST_SLIDER.y });
