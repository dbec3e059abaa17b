import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { MICROPHONE, MUSIC, OPEN, fragment, press, see } from "./page.js";
import { WEBGL, visit } from "./site.js";

/** @typedef {import("playwright-core").Page} Page */

/** Blue, and red while there is bass. */
const METER = {
  size: "64x36",
  layers: [
    { effect: "blank", palette: { colors: ["blue"] } },
    { effect: "blank", palette: { colors: ["red"] }, params: { opacity: 0 }, motion: { opacity: { shape: "bass", depth: 1 } } },
  ],
};
const SPOT = { x: 570, y: 290, width: 4, height: 4 };

/**
 * A low note for one second in every two.
 * @returns {Buffer}
 */
function hum() {
  const [rate, count] = [22_050, 22_050 * 8];
  const header = [0x46464952, 36 + 2 * count, 0x45564157, 0x20746d66, 16, 0x10001, rate, 2 * rate, 0x100002, 0x61746164, 2 * count];
  const samples = Int16Array.from({ length: count }, (_, i) => (i % (2 * rate) < rate ? 12_000 * Math.sin((2 * Math.PI * 90 * i) / rate) : 0));
  return Buffer.concat([Uint32Array.from(header), samples].map((numbers) => Buffer.from(numbers.buffer)));
}

/** @type {(page: Page) => Promise<void>} */
async function seeItMove(page) {
  await see(page, "a note", ([red]) => red > 150, SPOT);
  await see(page, "a rest", ([red, , blue]) => red < 40 && blue > 200, SPOT);
}

test("a tune is heard, moves the picture, and comes back after a reload", async () => {
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await page.addInitScript(() => {
      const { start } = AudioBufferSourceNode.prototype;
      let end = 0;
      // Counts the blocks with sound in them that follow the one before with no gap.
      AudioBufferSourceNode.prototype.start = function (when = 0) {
        const isSeamless = Math.abs(when - end) < 1e-6 && this.buffer?.getChannelData(1).some((sample) => sample > 0.3);
        document.body.dataset.seamless = String(Number(document.body.dataset.seamless ?? 0) + Number(isSeamless));
        end = when + (this.buffer?.duration ?? 0);
        start.call(this, when);
      };
    });
    await page.goto(address + fragment(METER));
    await see(page, "silence", ([, , blue]) => blue > 200, SPOT);
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, OPEN)]);
    await chooser.setFiles({ name: "hum.wav", mimeType: "audio/wav", buffer: hum() });
    await seeItMove(page);
    await page.waitForFunction(() => Number(document.body.dataset.seamless) > 60);
    await page.reload();
    await seeItMove(page);
  });
  assert.deepEqual(problems, []);
});

test("the microphone moves the picture once it is asked for", async () => {
  const folder = await mkdtemp(join(tmpdir(), "demolab-"));
  await writeFile(join(folder, "hum.wav"), hum());
  const flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"];
  const problems = await visit([...WEBGL, ...flags, `--use-file-for-fake-audio-capture=${folder}/hum.wav`], {}, async (page, address) => {
    await page.goto(address + fragment(METER));
    await see(page, "silence", ([, , blue]) => blue > 200, SPOT);
    assert.doesNotMatch(await page.title(), /listening/);
    await press(page, MUSIC);
    await press(page, MICROPHONE);
    await seeItMove(page);
    assert.match(await page.title(), /listening/);
    await press(page, MICROPHONE);
    await page.waitForFunction(() => !document.title.includes("listening"));
  }).finally(() => rm(folder, { recursive: true }));
  assert.deepEqual(problems, []);
});
