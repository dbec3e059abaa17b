// Nothing is lost in a browser.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { DELETE, DELETE_FOR_GOOD, DRAFTS, FIRST_CARD_MENU, SHARE } from "./page.js";
import { fragment, isBlue, openBlueFire, press, savedPreset, see, slide, stored, until, untilDrafted } from "./page.js";
import { WEBGL, demolab, visit } from "./site.js";

test("a link opens and moves, and an edit survives a reload, a download and another link", async () => {
  const problems = await visit(WEBGL, { permissions: ["clipboard-read", "clipboard-write"] }, async (page, address) => {
    const first = await openBlueFire(page, address);
    await see(page, "them move", (rgba) => isBlue(rgba) && !rgba.equals(first));
    await slide(page, 1000);
    await untilDrafted(page, '"decay":0.5');

    await page.reload();
    await see(page, "the work again", isBlue);
    const saved = await savedPreset(page);
    assert.deepEqual([saved.name, saved.params.decay], ["Blue", 0.5]);
    await press(page, SHARE);
    await page.waitForFunction((start) => navigator.clipboard.readText().then((text) => text.startsWith(start)), address);
    assert.deepEqual(JSON.parse(demolab(["show", await page.evaluate(() => navigator.clipboard.readText())])), saved);

    await page.goto(address + fragment({ effect: "plasma", palette: { colors: ["lime"] } }));
    await see(page, "the other link", (rgba) => rgba[1] === 255 && rgba[2] === 0);
    await untilDrafted(page, '"decay":0.5');
  });
  assert.deepEqual(problems, []);
});

test("the local storage of version 1 comes through whole", async () => {
  const frozen = (/** @type {string} */ name) => readFile(new URL(`../frozen/v1/${name}`, import.meta.url), "utf8");
  const [draft, preset, palette] = await Promise.all(["autosave.data", "smoke-title.json", "palette.data"].map(frozen));
  const items = { autosave: draft, presets: preset, palettes: palette, "trash/presets": preset };
  const problems = await visit(WEBGL, {}, async (page, address) => {
    await page.goto(`${address}Inter-LICENSE.txt`);
    await page.evaluate((texts) => {
      for (const [folder, text] of Object.entries(texts)) localStorage.setItem(`demolab/${folder}/a.json`, `1700000000000\n${text}`);
      localStorage.setItem("another site", "its own");
    }, items);
    await page.goto(address);
    await page.waitForFunction(() => document.title !== "demolab");
    assert.deepEqual(await savedPreset(page), JSON.parse(demolab(["show", "-"], JSON.stringify(JSON.parse(draft).preset))));
    for (const [folder, text] of Object.entries(items)) assert.deepEqual(await stored(page, folder), [text]);
    assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), ["another site"]);
  });
  assert.deepEqual(problems, []);
});

test("a tab and its duplicate each keep their own edits", async () => {
  await visit(WEBGL, {}, async (page, address) => {
    await openBlueFire(page, address);
    await untilDrafted(page, "Blue");
    // As with a duplicate, the new tab starts with a copy of the session storage.
    const [twin] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void open(location.href))]);
    await see(twin, "the same work", isBlue);
    for (const [tab, x, decay] of /** @type {const} */ ([[twin, 1270, 6], [page, 1000, 0.5]])) {
      await slide(tab, x);
      await untilDrafted(tab, `"decay":${decay}`);
    }
    for (const [tab, decay] of /** @type {const} */ ([[twin, 6], [page, 0.5]])) {
      await tab.reload();
      await see(tab, "its own work", isBlue, { x: 500, y: 500, width: 200, height: 40 });
      assert.equal((await savedPreset(tab)).params.decay, decay);
    }
  });
});

test("with the storage full, what cannot go to the trash can be deleted for good", async () => {
  await visit(WEBGL, {}, async (page, address) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(address).origin, quotaSize: 400_000 });
    await page.goto(address);
    await page.waitForFunction(() => document.title !== "demolab");
    const text = JSON.stringify({ version: 2, preset: { effect: "fire", params: { text: randomBytes(30_000).toString("hex") } }, is_only_copy: true });
    const count = await page.evaluate(async (draft) => {
      const store = await import(new URL("store.js", location.href).href);
      let written = 0;
      while (await store.write(`autosave/${written}.json`, draft).then(() => written < 100, () => false)) written++;
      return written;
    }, text);
    assert.ok(count > 1 && count < 100, `${count} drafts fitted`);
    for (const place of [DRAFTS, FIRST_CARD_MENU, DELETE, DELETE_FOR_GOOD]) {
      await press(page, place);
      await page.waitForTimeout(2000);
    }
    await until("one draft fewer", async () => (await stored(page, "autosave")).length === count - 1);
  });
});

test("reloads while code is starting are no crash", async () => {
  await visit(WEBGL, {}, async (page, address) => {
    const preset = { effect: "blank", code: ["fn pixel(p: vec2f) -> f32 { return 1.0; }"], palette: { colors: ["black", "blue"] } };
    await page.goto(address + fragment(preset));
    await untilDrafted(page, "fn pixel");
    await see(page, "the code's picture", isBlue);
    await page.addInitScript(() => {
      const setItem = Storage.prototype.setItem;
      Storage.prototype.setItem = function (/** @type {string} */ key, /** @type {string} */ value) {
        setItem.call(this, key, value);
        if (!key.endsWith("starting-code") || window.name === "xx") return;
        window.name += "x";
        location.reload();
      };
    });
    await page.evaluate(() => location.reload());
    await page.waitForFunction(() => window.name === "xx" && document.title !== "demolab");
    await see(page, "the code running again", isBlue);
  });
});

test("simple code runs on a page that is slow to answer", async () => {
  await visit(WEBGL, {}, async (page, address) => {
    await page.addInitScript(() => {
      const later = window.setTimeout;
      Object.assign(window, { setTimeout: (/** @type {() => void} */ call, wait = 700) => later(call, wait) });
    });
    const preset = { effect: "blank", code: ["fn pixel(p: vec2f) -> f32 { return 1.0; }"], palette: { colors: ["black", "blue"] } };
    await page.goto(address + fragment(preset));
    await see(page, "the code's picture", isBlue);
  });
});

test("a lost WebGL context starts the page again, with the work", async () => {
  await visit(WEBGL, {}, async (page, address) => {
    await openBlueFire(page, address);
    await untilDrafted(page, "Blue");
    const lose = () => document.querySelector("canvas")?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
    await Promise.all([page.waitForEvent("load"), page.evaluate(lose)]);
    await see(page, "the blue flames again", isBlue);
  });
});
