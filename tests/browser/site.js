// Serves the built site on loopback, and opens it in headless Chromium.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const target = new URL("../../target/", import.meta.url);
const SUB_PATH = "/some/where/";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm", ".png": "image/png" };

export const WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
export const WEBGPU = [
  ...WEBGL,
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

/**
 * Runs the desktop program.
 * @param {string[]} words
 * @param {string} [input]
 * @returns {string}
 */
export function demolab(words, input) {
  const program = process.env.DEMOLAB ?? fileURLToPath(new URL("debug/demolab", target));
  return execFileSync(program, words, { input, encoding: "utf8" }).trim();
}

/**
 * @param {string[]} flags Chromium's
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: import("playwright-core").Page, address: string) => Promise<void>} use
 * @returns {Promise<string[]>} the page's errors, and its requests to anywhere but the site
 */
export async function visit(flags, options, use) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url ?? "", "http://localhost").pathname.replace(SUB_PATH, "") || "index.html";
    const body = await readFile(new URL(`web/${name}`, target)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const address = `http://127.0.0.1:${port}${SUB_PATH}`;

  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: flags });
  /** @type {string[]} */
  const problems = [];
  try {
    const page = await (await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options })).newPage();
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => request.url().includes(`127.0.0.1:${port}/`) || problems.push(request.url()));
    await use(page, address);
  } finally {
    await browser.close();
    server.close();
  }
  return problems;
}
