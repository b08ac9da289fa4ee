// What the tests share: Chromium with WebGPU on its software driver.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export { serve } from "../serve.mjs";

export const root = fileURLToPath(new URL("../..", import.meta.url));
/** The CMake build folder. */
export const built = process.env.MYRIAD_WEB_BUILD ?? join(root, "build/web");

const webgpu = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"];

/** @param {string[]} args With none, there is no adapter. */
export function launch(args = webgpu) {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((file) => existsSync(file));
  if (!executablePath) throw new Error("there is no chromium in PATH");
  return chromium.launch({ executablePath, args });
}

/**
 * A page in a context of its own. `problems` collects its uncaught errors, and its console's warnings and errors.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {() => void} [first] Runs in the page before its scripts do.
 */
export async function open(browser, url, options = {}, first = undefined) {
  const page = await browser.newPage({ viewport: { width: 320, height: 240 }, ...options });
  page.setDefaultTimeout(180_000); // the software driver compiles slowly
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack ?? String(error)));
  page.on("console", (message) => {
    if (["warning", "error"].includes(message.type())) problems.push(message.text());
  });
  if (first) await page.addInitScript(first);
  await page.goto(url);
  return { page, problems };
}
