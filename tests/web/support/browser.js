// Opens the inspector in a headless browser, and reads its canvases' pixels. The browser is Chromium,
// or Firefox with BROWSER_UNDER_TEST=firefox.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

// `variable` is the environment variable that may name the program instead.
function findProgram(variable, names) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (!path) throw new Error(`no ${names[0]} on PATH; install it, or name it in ${variable}`);
  return path;
}

export function launchChromium() {
  return chromium.launch({
    executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser"]),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--no-first-run",
    ],
  });
}

function launchFirefox() {
  return firefox.launch({
    channel: "moz-firefox", // A stock Firefox, driven over WebDriver BiDi.
    executablePath: findProgram("FIREFOX", ["firefox", "firefox-esr"]),
    // The tests use IP addresses, so this stops only the browser's own background requests.
    firefoxUserPrefs: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });
}

export function launchBrowser() {
  const name = process.env.BROWSER_UNDER_TEST ?? "chromium";
  const launch = { chromium: launchChromium, firefox: launchFirefox }[name];
  if (!launch) throw new Error(`BROWSER_UNDER_TEST must be chromium or firefox, not "${name}"`);
  return launch();
}

const isChromium = (page) => page.context().browser().browserType() === chromium;

// Sends Firefox a sequence of input in one command, for which Playwright has no public API.
function performActions(page, actions) {
  const session = page._connection.toImpl(page).delegate._session;
  return session.send("input.performActions", { context: session.sessionId, actions });
}

// Playwright's own double click is two single clicks in Firefox.
export async function doubleClick(locator) {
  if (isChromium(locator.page())) return locator.dblclick();
  await locator.hover();
  const { x, y, width, height } = await locator.boundingBox();
  const move = { type: "pointerMove", x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  const click = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
  const actions = [move, ...click, ...click];
  await performActions(locator.page(), [{ type: "pointer", id: "double-click", actions }]);
}

// Moves fingers on the screen, each along its [from, to], and lifts them. Playwright's own API can
// only tap, so this uses each browser's protocol.
export async function moveFingers(page, paths) {
  const rounded = paths.map((path) =>
    path.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) })),
  );
  if (isChromium(page)) {
    const session = await page.context().newCDPSession(page);
    const send = (type, touchPoints) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints });
    const pointsAt = (step) => rounded.map((path, id) => ({ id, ...path[step] }));
    await send("touchStart", pointsAt(0));
    await send("touchMove", pointsAt(1));
    await send("touchEnd", []);
    return;
  }
  const actions = rounded.map(([from, to], finger) => ({
    type: "pointer",
    id: `finger-${finger}`,
    parameters: { pointerType: "touch" },
    actions: [
      { type: "pointerMove", ...from },
      { type: "pointerDown", button: 0 },
      { type: "pointerMove", ...to },
      { type: "pointerUp", button: 0 },
    ],
  }));
  await performActions(page, actions);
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

// Waits until the map has drawn all of its level that is in view.
export async function waitForLevel(page) {
  await nextFrames(page);
  await page.locator("#map .background-layer[aria-busy=false]").waitFor();
}

// Finds the pixels of a canvas that have exactly one colour: "#rrggbb", or the name of one of the
// theme's. Returns their count, and their centroid and bounding box in window coordinates, or null
// if there are none.
export function findColour(page, colour, canvas = "#map .npc-layer") {
  return page.locator(canvas).evaluate((element, name) => {
    const hex = name[0] === "#" ? name : getComputedStyle(element).getPropertyValue(`--${name}`);
    const wanted = [1, 3, 5].map((digit) => parseInt(hex.slice(digit, digit + 2), 16));
    // Reads a copy, since frequent readbacks change how the browser renders a canvas.
    const { width, height } = element;
    const ctx = new OffscreenCanvas(width, height).getContext("2d");
    ctx.drawImage(element, 0, 0);
    const { data } = ctx.getImageData(0, 0, width, height);
    const [xs, ys] = [[], []];
    for (let pixel = 0; pixel < width * height; pixel++) {
      if (data[4 * pixel + 3] !== 255) continue;
      if (wanted.some((value, channel) => data[4 * pixel + channel] !== value)) continue;
      xs.push(pixel % width);
      ys.push(Math.floor(pixel / width));
    }
    if (xs.length === 0) return null;
    const { left, top } = element.getBoundingClientRect();
    const mean = (values) => values.reduce((sum, value) => sum + value) / values.length + 0.5;
    const [first, last] = [Math.min, Math.max].map((pick) => xs.reduce((a, b) => pick(a, b)));
    const box = {
      x: left + first,
      y: top + ys[0],
      width: last - first + 1,
      height: ys.at(-1) - ys[0] + 1,
    };
    return { count: xs.length, x: left + mean(xs), y: top + mean(ys), box };
  }, colour);
}

// The box around a colour on the map's background layer.
export const outlineOf = async (page, colour) =>
  (await findColour(page, colour, "#map .background-layer")).box;

// The colours of the map's background layer at points of the window, as "#rrggbb" or by name.
export function coloursAt(page, points) {
  return page.locator("#map .background-layer").evaluate((element, points) => {
    const style = getComputedStyle(element);
    const names = ["background", "ground", "marker", "shut"];
    const { left, top } = element.getBoundingClientRect();
    const ctx = new OffscreenCanvas(element.width, element.height).getContext("2d");
    ctx.drawImage(element, 0, 0);
    const { data } = ctx.getImageData(0, 0, element.width, element.height);
    return points.map(({ x, y }) => {
      const at = 4 * (Math.floor(y - top) * element.width + Math.floor(x - left));
      const digits = [...data.slice(at, at + 3)].map((value) =>
        value.toString(16).padStart(2, "0"),
      );
      const hex = `#${digits.join("")}`;
      return names.find((name) => style.getPropertyValue(`--${name}`) === hex) ?? hex;
    });
  }, points);
}

// Whether the map's background layer has a marker at a point of the window.
export const hasMarkerAt = async (page, point) => (await coloursAt(page, [point]))[0] === "marker";
