import assert from "node:assert/strict";
import { test } from "node:test";
import { FIRST_SLIDER, isBlue, openBlueFire, press, savedPreset, see, until } from "./page.js";
import { WEBGL, visit } from "./site.js";

test("the output is a pop-up with the picture alone, which one key blacks out", async () => {
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await openBlueFire(page, address);
    const [popup] = await Promise.all([page.waitForEvent("popup"), page.keyboard.press("F3")]);
    const corner = { x: 0, y: 0, width: 400, height: 500 };
    await see(popup, "blue flames", isBlue, corner);
    await popup.keyboard.press("b");
    await see(popup, "black", (rgba) => rgba.every((level, i) => level === (i % 4 === 3 ? 255 : 0)), corner);
    await Promise.all([popup.waitForEvent("close"), page.keyboard.press("F3")]);
  });
  assert.deepEqual(problems, []);
});

test("a slider learns a knob through Web MIDI", async () => {
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await page.addInitScript(() => {
      const open = async () => (document.body.dataset.midi = "open");
      const input = Object.assign(new EventTarget(), { name: "Stand-in", state: "connected", open });
      Object.assign(navigator, { input, requestMIDIAccess: async () => ({ inputs: new Map([["1", input]]) }) });
    });
    await openBlueFire(page, address);
    assert.notEqual((await savedPreset(page)).params.decay, 0.5);
    await page.mouse.click(FIRST_SLIDER.x, FIRST_SLIDER.y, { button: "right" });
    await page.waitForTimeout(1000);
    await press(page, { x: FIRST_SLIDER.x + 40, y: FIRST_SLIDER.y + 18 });
    await page.waitForFunction(() => document.body.dataset.midi);
    await page.evaluate(() => {
      for (const place of [90, 40, 0]) {
        const data = Uint8Array.of(0xb0, 21, place);
        Reflect.get(navigator, "input").dispatchEvent(new MIDIMessageEvent("midimessage", { data }));
      }
    });
    await until("the slider at its end", async () => (await savedPreset(page)).params.decay === 0.5);
  });
  assert.deepEqual(problems, []);
});
