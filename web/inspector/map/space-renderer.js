// Renders one space on two stacked canvases: a background layer, redrawn only when its inputs
// change, and an NPC layer above it.

import { make } from "../util/dom.js";
import { drawBackground } from "./background.js";
import { Camera } from "./camera.js";
import { drawBadges, layOutBadges } from "./clusters.js";
import { drawLabels, drawTags, layOutPlaceLabels } from "./labels.js";
import { drawOrdersAndRaids } from "./order-raid-overlay.js";
import { drawDots, drawHighlight, drawRoute, drawSprites } from "./sprites.js";

/** @import { Snapshot } from "../forecast/forecast-cache.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Box, Label } from "./labels.js" */
/** @import { Sprite } from "./sprites.js" */

// With more NPCs than this in view, each is drawn as a plain dot.
const MAX_DETAILED_SPRITES = 600;

export class SpaceRenderer {
  camera = new Camera();
  space = "";
  /** @type {Sprite[]} The sprites of the last draw, for hit testing. */
  sprites = [];
  /** @type {Box[]} The areas that controls cover, which labels must avoid. */
  occludedBoxes = [];

  #store;
  #labelled;
  #backgroundLayer = make("canvas", { className: "background-layer" });
  #npcLayer = make("canvas", { className: "npc-layer" });
  /** @type {unknown[]} The inputs of the last background draw, to detect changes. */
  #backgroundInputs = [];
  /** @type {Label[]} */
  #placeLabels = [];

  /**
   * @param {HTMLElement} container
   * @param {Store} store
   * @param {{labelled: boolean}} options
   */
  constructor(container, store, { labelled }) {
    this.#store = store;
    this.#labelled = labelled;
    container.prepend(this.#backgroundLayer, this.#npcLayer);
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Map<string, Sprite[]>} spaces
   * @param {string[]} highlightedIds
   */
  draw({ npcs, timeMs }, spaces, highlightedIds) {
    const { camera, space } = this;
    if (camera.width === 0 || camera.height === 0) return;
    this.#updateBackground();
    const ctx = this.#resetCanvas(this.#npcLayer);
    this.sprites = (spaces.get(space) ?? []).filter(({ position }) =>
      camera.isVisible(position, 12),
    );
    const highlightedNpcs = highlightedIds.flatMap((id) => npcs.get(id) ?? []);
    const highlighted = this.sprites.filter(({ npc }) => highlightedNpcs.includes(npc));

    for (const npc of highlightedNpcs) drawRoute(ctx, camera, npc, space, timeMs, true);
    // Labels are drawn above a crowd, which would hide them, but below a few sprites, which they
    // would hide.
    const crowded = this.sprites.length > MAX_DETAILED_SPRITES;
    if (crowded) drawDots(ctx, camera, this.sprites);
    const badges = this.#labelled && !crowded ? layOutBadges(camera, this.sprites) : [];
    const tags = this.#labelled
      ? drawLabels(ctx, camera, this.#placeLabels, this.sprites, highlighted, badges)
      : [];
    if (!crowded) drawSprites(ctx, camera, this.sprites, timeMs);
    for (const sprite of highlighted) drawHighlight(ctx, camera, sprite, timeMs);
    drawBadges(ctx, badges);
    drawTags(ctx, tags);
  }

  #updateBackground() {
    const { worldMap, directorState, preview } = this.#store;
    const inputs = [
      this.camera.cacheKey,
      this.space,
      this.occludedBoxes,
      devicePixelRatio,
      worldMap,
      directorState,
      preview,
    ];
    if (inputs.every((input, index) => input === this.#backgroundInputs[index])) return;
    this.#backgroundInputs = inputs;
    const ctx = this.#resetCanvas(this.#backgroundLayer);
    const space = worldMap.space(this.space);
    drawBackground(ctx, this.camera, space);
    const pins = drawOrdersAndRaids(ctx, this.camera, this.space, this.#store);
    if (this.#labelled)
      this.#placeLabels = layOutPlaceLabels(ctx, this.camera, space, [
        ...this.occludedBoxes,
        ...pins,
      ]);
  }

  /** Resizes and clears a canvas, and returns its context. @param {HTMLCanvasElement} canvas */
  #resetCanvas(canvas) {
    const width = Math.round(this.camera.width * devicePixelRatio);
    const height = Math.round(this.camera.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    ctx.clearRect(0, 0, this.camera.width + 1, this.camera.height + 1);
    return ctx;
  }
}
