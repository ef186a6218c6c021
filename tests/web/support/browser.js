// Opens the inspector in headless Chromium, and reads its canvases' pixels.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function launchChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser"].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("no chromium on PATH; install it, or name it in CHROMIUM");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--no-first-run",
    ],
  });
}

// Opens the inspector and waits for its map and timeline. `problems` gathers console errors,
// uncaught exceptions and requests to other origins.
export async function openInspector(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  const problems = [];
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(`${message.text()} ${message.location().url}`);
  });
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== url) problems.push(`a request to ${request.url()}`);
  });
  await page.goto(url);
  await page.locator("#world:not(:empty)").waitFor();
  await page.locator(".track .stay").first().waitFor({ state: "attached" });
  await nextFrames(page);
  return { page, problems };
}

export function nextFrames(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  });
}

export async function search(page, text) {
  await page.getByRole("combobox", { name: "Search" }).fill(text);
  await page.keyboard.press("Enter");
}

// Finds the pixels of a canvas that have exactly one of the theme's colours. Returns their count
// and their centroid in window coordinates, or null if there are none.
export function findColour(page, colour, canvas = "#map .npc-layer") {
  return page.locator(canvas).evaluate((element, name) => {
    const hex = getComputedStyle(element).getPropertyValue(`--${name}`);
    const wanted = [1, 3, 5].map((digit) => parseInt(hex.slice(digit, digit + 2), 16));
    // Reads a copy, since frequent readbacks change how the browser renders a canvas.
    const { width, height } = element;
    const ctx = new OffscreenCanvas(width, height).getContext("2d");
    ctx.drawImage(element, 0, 0);
    const { data } = ctx.getImageData(0, 0, width, height);
    let [count, x, y] = [0, 0, 0];
    for (let pixel = 0; pixel < width * height; pixel++) {
      if (data[4 * pixel + 3] !== 255) continue;
      if (wanted.some((value, channel) => data[4 * pixel + channel] !== value)) continue;
      count++;
      x += (pixel % width) + 0.5;
      y += Math.floor(pixel / width) + 0.5;
    }
    const { left, top } = element.getBoundingClientRect();
    return count === 0 ? null : { count, x: left + x / count, y: top + y / count };
  }, colour);
}

// Whether the map's background layer has a marker at a point of the window.
export function hasMarkerAt(page, point) {
  return page.locator("#map .background-layer").evaluate((element, { x, y }) => {
    const { left, top } = element.getBoundingClientRect();
    const { data } = element.getContext("2d").getImageData(x - left, y - top, 1, 1);
    const hex = [...data.slice(0, 3)].map((value) => value.toString(16).padStart(2, "0"));
    return `#${hex.join("")}` === getComputedStyle(element).getPropertyValue("--marker");
  }, point);
}
