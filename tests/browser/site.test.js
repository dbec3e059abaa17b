import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { BLUE_FIRE, CANVAS_HEIGHT, CANVAS_SIZE, CANVAS_WIDTH, EXPORT, EXPORT_GIF, FIRST_ANSWER, OPEN, SHARE } from "./page.js";
import { download, fragment, isBlue, openBlueFire, press, savedPreset, see, untilDrafted } from "./page.js";
import { WEBGL, WEBGPU, demolab, visit } from "./site.js";

test("the site is at most 5 MB gzipped", async () => {
  assert.ok(gzipSync(await readFile(new URL("../../target/web/demolab_bg.wasm", import.meta.url))).length < 4_950_000);
});

test("palettes come in by picker, paste and drop", async () => {
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await openBlueFire(page, address);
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

test("a pasted logo burns over a plasma, and the saved preset has it and a dropped font", async () => {
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await page.goto(address + fragment({ effect: "plasma", palette: { colors: ["blue"] } }));
    await see(page, "the plasma", isBlue);
    /** @type {(type: "paste" | "drop", bytes: Buffer) => Promise<void>} */
    const hand = (type, bytes) =>
      page.locator("canvas").evaluate((canvas, [kind, digits]) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(atob(digits), (letter) => letter.charCodeAt(0))], "mine"));
        const init = { clipboardData: data, dataTransfer: data, bubbles: true };
        canvas.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
      }, [type, bytes.toString("base64")]);
    await hand("paste", Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>'));
    await see(page, "the question", ([red, , blue]) => red > 200 && blue < 100, { ...FIRST_ANSWER, width: 1, height: 1 });
    await press(page, FIRST_ANSWER);
    await see(page, "a white-hot disc", (rgba) => rgba.every((level) => level > 100), { x: 560, y: 430, width: 30, height: 30 });
    await hand("drop", await readFile(new URL("../../assets/Inter-Regular.otf", import.meta.url)));
    await untilDrafted(page, '"family":"Inter');
    await page.reload();
    await see(page, "the disc again", (rgba) => rgba.every((level) => level > 100), { x: 560, y: 430, width: 30, height: 30 });
    const [, fire] = (await savedPreset(page)).layers;
    assert.ok(fire.image.startsWith("data:image/png") && fire.font.family.startsWith("Inter"));
  });
  assert.deepEqual(problems, []);
});

const palette = { colors: Array.from({ length: 256 }, (_, i) => `rgb(0 ${i} 255)`) };
const overlay = { colors: ["transparent", ...palette.colors.slice(1)] };
const filters = [{ effect: "glow" }, { effect: "crt" }, { effect: "recolor", palette }];
const EXPORTED = {
  ...Object.fromEntries(["plasma", "fire", "smoke", "scroller", "burst"].map((effect) => [effect, { effect, palette }])),
  "detailed fire": { effect: "fire", palette, params: { detail: 1, text: "WEB", outline: 0.5 } },
  "lit smoke": { effect: "smoke", palette, params: { light: 1, shape: "ring" } },
  "a stack": { layers: [{ effect: "plasma", palette }, { effect: "fire", palette: overlay, params: { blend: "overlay" } }, ...filters] },
};

for (const [name, preset] of Object.entries(EXPORTED)) {
  test(`${name} exports the very GIF that the desktop does`, async () => {
    const link = fragment({ ...preset, size: "161x90" });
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

test("an export in a hidden tab waits for no timer", async () => {
  await visit(WEBGL, {}, async (page, address) => {
    await page.goto(address + fragment({ effect: "smoke", palette, size: "1280x720" }));
    await see(page, "the picture", isBlue);
    await press(page, EXPORT);
    await page.waitForTimeout(1000);
    const downloaded = page.waitForEvent("download");
    await press(page, EXPORT_GIF);
    await page.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      Object.defineProperty(window, "setTimeout", { value: () => 0 });
    });
    assert.equal((await readFile(await (await downloaded).path())).subarray(0, 3).toString(), "GIF");
  });
});

test("the tab has the work's name, F fills the screen, and the workbench's keys stop at the page", async () => {
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await openBlueFire(page, address);
    assert.match(await page.title(), /^Blue/);
    await page.keyboard.press("f");
    await page.waitForFunction(() => document.fullscreenElement);
    await page.evaluate(() => document.exitFullscreen());
    await see(page, "the panels again", ([red, green, blue]) => red > 200 && green > 100 && blue < 100, { x: 1210, y: 14, width: 1, height: 1 });
    const isStopped = (/** @type {{ key: string, ctrlKey?: boolean }} */ key) =>
      page.evaluate((init) => !document.body.dispatchEvent(new KeyboardEvent("keydown", { ...init, cancelable: true })), key);
    for (const key of "legd") assert.ok(await isStopped({ key, ctrlKey: true }), key);
    assert.deepEqual([await isStopped({ key: "F1" }), await isStopped({ key: "r", ctrlKey: true })], [true, false]);
  });
  assert.deepEqual(problems, []);
});

test("a link that the clipboard refuses is shown, to copy by hand", async () => {
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
    await openBlueFire(page, address);
    await press(page, SHARE);
    await page.getByLabel("copy it from here").waitFor();
    assert.equal(JSON.parse(demolab(["show", await page.evaluate(() => String(getSelection()))])).name, "Blue");
  });
  assert.deepEqual(problems, []);
});

for (const [name, flags] of Object.entries({ "WebGL 2": WEBGL, WebGPU: WEBGPU })) {
  test(`live code runs on ${name}, alone on a transparent page`, async () => {
    const code = ["fn pixel(p: vec2f) -> f32 { var v = previous(p); for (var i = 0; i < 3; i++) { v += 0.1 * random(p) + 0.1 * noise(p) + fwidth(p.x); } return v * step(0.0, p.y); }"];
    const link = fragment({ effect: "blank", code, palette: { colors: ["transparent", "blue"] } });
    const problems = await visit(flags, { viewport: { width: 200, height: 200 } }, async (page, address) => {
      await page.goto(`${address}?play${link}`);
      assert.equal(await page.evaluate(async () => Boolean(await Reflect.get(navigator, "gpu")?.requestAdapter())), name === "WebGPU");
      const column = { x: 5, y: 50, width: 1, height: 100 };
      await see(page, "blue above and nothing below", (rgba) => isBlue(rgba.subarray(0, 4)) && rgba.at(-1) === 0, column);
    });
    assert.deepEqual(problems, []);
  });

  test(`GLSL with a buffer of floats, a loop and derivatives runs on ${name}`, async () => {
    const code = [
      "#pragma channel 0 A",
      "void mainImage(out vec4 o, vec2 u) { o = vec4(0, 0, texture(iChannel0, u / iResolution.xy).x < -20., 1); }",
      "#pragma pass A",
      "#pragma channel 0 A",
      "void mainImage(out vec4 o, vec2 u) { o = texelFetch(iChannel0, ivec2(u), 0); for (float y; y++ < u.y - 100.;) o -= fwidth(u.x); }",
    ];
    const problems = await visit(flags, { viewport: { width: 200, height: 200 } }, async (page, address) => {
      await page.goto(`${address}?play${fragment({ effect: "blank", code })}`);
      const column = { x: 5, y: 50, width: 1, height: 100 };
      await see(page, "blue above and black below", (rgba) => isBlue(rgba.subarray(0, 4)) && rgba.readUInt32BE(396) === 255, column);
    });
    assert.deepEqual(problems, []);
  });
}

test("a paused fire that is resized at 8192 rows is still one fire", async () => {
  await visit(WEBGL, {}, async (page, address) => {
    await openBlueFire(page, address);
    await page.keyboard.press("Space");
    await press(page, CANVAS_SIZE);
    for (const [side, pixels] of /** @type {const} */ ([[CANVAS_HEIGHT, 8192], [CANVAS_WIDTH, 1600]])) {
      await page.waitForTimeout(1000);
      await press(page, side);
      await page.waitForFunction(() => document.activeElement?.tagName === "INPUT");
      await page.keyboard.type(`${pixels}\n`, { delay: 100 });
      await page.waitForFunction(() => document.activeElement?.tagName !== "INPUT");
    }
    await page.keyboard.press("Escape");
    const cyanShare = (/** @type {Buffer} */ rgba) => rgba.filter((green, i) => i % 4 === 1 && green > 250).length / (rgba.length / 4);
    const row = (/** @type {number} */ y) => ({ x: 516, y, width: 120, height: 1 });
    const isResized = (/** @type {Buffer} */ rgba) => !isBlue(rgba.subarray(0, 20)) && rgba.filter((blue, i) => i % 4 === 2 && blue > 250).length > 90;
    await see(page, "a fire 99 points wide", isResized, row(551));
    await see(page, "no second bed of flames half way up", (rgba) => cyanShare(rgba) < 0.1, row(297));
  });
});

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
    await untilDrafted(page, '"decay":6');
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
