import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { onFinish } from "../support/cleanup.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function findChromium(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return process.env.HSTAR_TEST_CHROMIUM || found;
}

const executablePath = findChromium();
export const hasChromium = executablePath !== undefined;

if (!hasChromium) {
  const message = "Chromium was not found. Install it, or set HSTAR_TEST_CHROMIUM to its program.";
  // Only root can be expected to have installed it.
  if (process.env.CI && process.getuid?.() === 0) throw new Error(message);
  const rule = "!".repeat(80);
  process.stderr.write(`\n${rule}\nSKIPPING EVERY TEST OF THE DASHBOARD\n${message}\n${rule}\n`);
}

export async function startBrowser(): Promise<Browser> {
  const browser = await chromium.launch({ executablePath });
  onFinish(() => browser.close());
  return browser;
}

/** A page with storage of its own. `complaints` gathers its errors, warnings, pop-ups and requests to other origins. */
export async function openPage(browser: Browser, origin: string): Promise<{ page: Page; complaints: string[] }> {
  const page = await browser.newPage();
  onFinish(() => page.close());
  page.setDefaultTimeout(60_000);
  const complaints: string[] = [];
  page.on("console", (line) => ["error", "warning"].includes(line.type()) && complaints.push(line.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push(`pop-up: ${dialog.message()}`));
  page.on("request", (request) => new URL(request.url()).origin !== origin && complaints.push(request.url()));
  return { page, complaints };
}
