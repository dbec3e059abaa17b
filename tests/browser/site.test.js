// The page is one canvas, so controls are found by their places in a 1280x800 window.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { WEBGL, WEBGPU, demolab, visit } from "./site.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ x: number, y: number }} Place */

const OPEN = { x: 123, y: 22 };
const SAVE = { x: 182, y: 22 };
const SHARE = { x: 1171, y: 22 };
const EXPORT = { x: 1236, y: 22 };
const EXPORT_GIF = { x: 1211, y: 372 };
const FIRST_SLIDER = { x: 1110, y: 129 };
/** On the picture, whether or not the editor is open. */
const PICTURE = { x: 700, y: 200, width: 200, height: 200 };

/**
 * @param {object} preset
 * @returns {string}
 */
const fragment = (preset) => `#${demolab(["share", "-"], JSON.stringify(preset))}`;

/**
 * @param {Page} page
 * @param {string} what
 * @param {(rgba: Buffer) => boolean} isSeen
 * @returns {Promise<Buffer>}
 */
async function see(page, what, isSeen, clip = PICTURE) {
  for (const end = Date.now() + 90_000; Date.now() < end; ) {
    const { data } = PNG.sync.read(await page.screenshot({ clip, omitBackground: true }));
    if (isSeen(data)) return data;
  }
  assert.fail(`never saw ${what}`);
}

/** @type {(rgba: Buffer) => boolean} */
const isBlue = (rgba) => rgba.some((_, i) => i % 4 === 0 && rgba[i] < 60 && rgba[i + 2] > 150);

/** @type {(page: Page, from: Place, to?: Place) => Promise<void>} */
async function press(page, from, to = from) {
  for (const step of [() => page.mouse.move(from.x, from.y), () => page.mouse.down(), () => page.mouse.move(to.x, to.y), () => page.mouse.up()]) {
    await step();
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }
}

/** @type {(page: Page, button: Place) => Promise<string>} */
async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return file.path();
}

/** @type {(page: Page) => Promise<any>} */
const savedPreset = async (page) => JSON.parse(demolab(["show", await download(page, SAVE)]));

const BLUE_FIRE = { effect: "fire", name: "Blue", palette: { colors: ["#000000", "#0000ff", "#0080ff", "#00ffff"] } };

test("the site is at most 4 MB gzipped", async () => {
  assert.ok(gzipSync(await readFile(new URL("../../target/web/demolab_bg.wasm", import.meta.url))).length < 3_900_000);
});

test("a link opens and moves, and an edit survives a reload and another link", async () => {
  const problems = await visit(WEBGL, { permissions: ["clipboard-read", "clipboard-write"] }, async (page, address) => {
    await page.goto(address + fragment(BLUE_FIRE));
    const first = await see(page, "blue flames", isBlue);
    await see(page, "them move", (rgba) => isBlue(rgba) && !rgba.equals(first));
    await press(page, FIRST_SLIDER, { x: 1000, y: FIRST_SLIDER.y });
    await page.waitForFunction(() => Object.values(localStorage).some((text) => text.includes('"decay":0.5')));

    await page.reload();
    await see(page, "the work again", isBlue);
    const saved = await savedPreset(page);
    assert.deepEqual([saved.name, saved.params.decay], ["Blue", 0.5]);
    await press(page, SHARE);
    await page.waitForFunction((start) => navigator.clipboard.readText().then((text) => text.startsWith(start)), address);
    assert.deepEqual(JSON.parse(demolab(["show", await page.evaluate(() => navigator.clipboard.readText())])), saved);

    await page.goto(address + fragment({ effect: "plasma", palette: { colors: ["lime"] } }));
    await see(page, "the other link", (rgba) => rgba[1] === 255 && rgba[2] === 0);
    assert.ok(await page.evaluate(() => Object.values(localStorage).some((text) => text.includes('"decay":0.5'))));
  });
  assert.deepEqual(problems, []);
});

test("palettes come in by picker, paste and drop", async () => {
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await page.goto(address + fragment(BLUE_FIRE));
    await see(page, "blue flames", isBlue);
    /** @type {(hex: string) => Promise<Buffer>} */
    const seeFlat = (hex) => see(page, hex, (rgba) => rgba.subarray(0, 3).toString("hex") === hex);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, OPEN)]);
    await chooser.setFiles({ name: "a.hex", mimeType: "text/plain", buffer: Buffer.from("112233\n") });
    await seeFlat("112233");
    await page.locator("canvas").evaluate((canvas) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", "#445566, #445566");
      canvas.focus();
      canvas.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
    await seeFlat("445566");
    await page.locator("canvas").evaluate((canvas) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["778899"], "b.hex"));
      canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    });
    await seeFlat("778899");
  });
  assert.deepEqual(problems, []);
});

for (const effect of ["plasma", "fire", "smoke", "scroller"]) {
  test(`${effect} exports the very GIF that the desktop does`, async () => {
    const colors = Array.from({ length: 256 }, (_, i) => `rgb(0 ${i} 255)`);
    const link = fragment({ effect, size: "161x90", palette: { colors } });
    const problems = await visit(WEBGL, {}, async (page, address) => {
      await page.goto(address + link);
      await see(page, "the picture", isBlue);
      await press(page, EXPORT);
      await page.waitForTimeout(1000);
      const path = await download(page, EXPORT_GIF);
      demolab(["render", link, "-o", `${path}.gif`]);
      assert.ok((await readFile(path)).equals(await readFile(`${path}.gif`)));
    });
    assert.deepEqual(problems, []);
  });
}

for (const [name, flags] of Object.entries({ "WebGL 2": WEBGL, WebGPU: WEBGPU })) {
  test(`live code runs on ${name}, alone on a transparent page`, async () => {
    const code = ["fn pixel(p: vec2f) -> f32 { var v = previous(p); for (var i = 0; i < 3; i++) { v += 0.1; } return v * step(0.0, p.y); }"];
    const link = fragment({ effect: "blank", code, palette: { colors: ["transparent", "blue"] } });
    const problems = await visit(flags, { viewport: { width: 200, height: 200 } }, async (page, address) => {
      await page.goto(`${address}?play${link}`);
      assert.equal(await page.evaluate(async () => Boolean(await Reflect.get(navigator, "gpu")?.requestAdapter())), name === "WebGPU");
      const column = { x: 5, y: 50, width: 1, height: 100 };
      await see(page, "blue above and nothing below", (rgba) => isBlue(rgba.subarray(0, 4)) && rgba.at(-1) === 0, column);
    });
    assert.deepEqual(problems, []);
  });
}

test("on a phone, a touch moves a slider", async () => {
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
  const problems = await visit(WEBGL, phone, async (page, address) => {
    await page.goto(address + fragment(BLUE_FIRE));
    await see(page, "blue flames", isBlue, { x: 0, y: 200, width: 390, height: 100 });
    const session = await page.context().newCDPSession(page);
    for (const [type, x] of /** @type {const} */ ([["touchStart", 150], ["touchMove", 250], ["touchMove", 380]])) {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y: 511 }] });
      await page.waitForTimeout(300);
    }
    await page.waitForFunction(() => Object.values(localStorage).some((text) => text.includes('"decay":6')));
  });
  assert.deepEqual(problems, []);
});

test("a damaged link and missing WebGL are put into words", async () => {
  await visit(WEBGL, {}, async (page, address) => {
    await page.goto(`${address}?play${fragment(BLUE_FIRE).slice(0, -20)}`);
    await page.getByText("cut off").waitFor();
  });
  await visit(["--disable-3d-apis"], {}, async (page, address) => {
    await page.goto(address);
    await page.getByText("needs WebGL").waitFor();
  });
});
