// Renders one storey of one space on two stacked canvases: a background layer, redrawn only when
// its inputs change, and an NPC layer above it.

import { ChunkCache } from "../level/chunk-cache.js";
import { findStoreys, mainStorey } from "../level/storeys.js";
import { make } from "../util/dom.js";
import { includesHeight } from "../util/geometry.js";
import { drawBackdrop, drawPlaces } from "./background.js";
import { Camera } from "./camera.js";
import { drawBadges, layOutBadges } from "./clusters.js";
import { drawLabels, drawTags, layOutPlaceLabels } from "./labels.js";
import { drawOrdersAndRaids } from "./order-raid-overlay.js";
import {
  drawAwayRing,
  drawDots,
  drawFaintDots,
  drawHighlight,
  drawLeaderLines,
  drawRoute,
  drawSprites,
} from "./sprites.js";
import { drawWays } from "./way-overlay.js";

/** @import { Snapshot } from "../forecast/forecast-cache.js" */
/** @import { LevelCache, LoadedLevel } from "../level/level-cache.js" */
/** @import { Storey } from "../level/storeys.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Space, WorldMap } from "../state/world-map.js" */
/** @import { Box, Label } from "./labels.js" */
/** @import { Sprite } from "./sprites.js" */
/** @typedef {{worldMap: WorldMap, space: Space, storey: Storey, onLevel: boolean}} Scene */

// With more NPCs than this in view, each is drawn as a plain dot.
const MAX_DETAILED_SPRITES = 600;

export class SpaceRenderer {
  camera = new Camera();
  /** @type {number | undefined} A height on the storey to show. By default, the main one is. */
  heightMm;
  /** @type {boolean | undefined} Whether the user wants the walkable ground over the tiles. */
  groundChoice;
  /** @type {Sprite[]} The storey's sprites of the last draw, for hit testing. */
  sprites = [];
  /** @type {Box[]} The areas that controls cover, which labels must avoid. */
  occludedBoxes = [];

  #store;
  #levels;
  #labelled;
  #spaceId = "";
  #chunks;
  #backgroundLayer = make("canvas", { className: "background-layer" });
  #npcLayer = make("canvas", { className: "npc-layer" });
  /** @type {unknown[]} The inputs of the last background draw, to detect changes. */
  #backgroundInputs = [];
  /** @type {{space?: Space, level?: object, storeys: Storey[]}} The storeys, and what gave them. */
  #found = { storeys: [] };
  /** @type {Label[]} */
  #placeLabels = [];

  /**
   * @param {HTMLElement} container
   * @param {Store} store
   * @param {LevelCache} levels
   * @param {{labelled: boolean}} options
   */
  constructor(container, store, levels, { labelled }) {
    this.#store = store;
    this.#levels = levels;
    this.#labelled = labelled;
    this.#chunks = new ChunkCache(levels, () => {
      this.#backgroundInputs = [];
      store.emit("level");
    });
    container.prepend(this.#backgroundLayer, this.#npcLayer);
  }

  /** @returns {Space} */
  get space() {
    return this.#store.worldMap.space(this.#spaceId);
  }

  /** Shows a space, at its main storey. @param {string} id */
  showSpace(id) {
    if (id !== this.#spaceId) this.#chunks.clear();
    this.#spaceId = id;
    this.heightMm = undefined;
    this.camera.projection = this.space.projection;
  }

  get levelEntry() {
    return this.#levels.get(this.space);
  }

  get storeys() {
    const [{ space }, { level }] = [this, this.levelEntry];
    if (space !== this.#found.space || level !== this.#found.level) {
      this.#found = { space, level, storeys: findStoreys(space, level) };
    }
    return this.#found.storeys;
  }

  get storey() {
    const { storeys, heightMm = NaN } = this;
    return storeys.find((storey) => includesHeight(storey, heightMm)) ?? mainStorey(storeys);
  }

  /** Until the user chooses, it does where the tiles alone might not show every wall. */
  get showsGround() {
    const { level } = this.levelEntry;
    if (!level?.hasTiles) return true;
    return this.groundChoice ?? level.missingPictures.length > 0;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Map<string, Sprite[]>} spaces
   * @param {string[]} highlightedIds
   */
  draw(snapshot, spaces, highlightedIds) {
    const { npcs, timeMs } = snapshot;
    const { camera, space } = this;
    if (camera.width === 0 || camera.height === 0) return;
    const { worldMap } = this.#store;
    const scene = { worldMap, space, storey: this.storey, onLevel: Boolean(space.level) };
    this.#updateBackground(scene);
    const ctx = this.#resetCanvas(this.#npcLayer);
    /** @type {Sprite[]} */
    const onOtherStoreys = [];
    this.sprites = [];
    for (const sprite of spaces.get(space.id) ?? []) {
      if (!camera.isVisible(sprite.position, 12)) continue;
      (includesHeight(scene.storey, sprite.position.zMm) ? this.sprites : onOtherStoreys).push(
        sprite,
      );
    }
    const highlightedNpcs = highlightedIds.flatMap((id) => npcs.get(id) ?? []);
    const highlighted = this.sprites.filter(({ npc }) => highlightedNpcs.includes(npc));

    drawFaintDots(ctx, camera, onOtherStoreys);
    for (const npc of highlightedNpcs) drawRoute(ctx, camera, npc, scene, timeMs, true);
    // Labels are drawn above a crowd, which would hide them, but below a few sprites, which they
    // would hide.
    const crowded = this.sprites.length > MAX_DETAILED_SPRITES;
    drawLeaderLines(ctx, camera, crowded ? highlighted : this.sprites, snapshot);
    if (crowded) drawDots(ctx, camera, this.sprites);
    const badges = this.#labelled && !crowded ? layOutBadges(camera, this.sprites) : [];
    const tags = this.#labelled
      ? drawLabels(ctx, camera, this.#placeLabels, this.sprites, highlighted, badges, scene)
      : [];
    if (!crowded) drawSprites(ctx, camera, this.sprites, scene, timeMs);
    for (const sprite of highlighted) drawHighlight(ctx, camera, sprite, timeMs);
    for (const { away, position } of highlightedNpcs.map(({ activity }) => activity)) {
      if (away && position.space === space.id) drawAwayRing(ctx, camera, position);
    }
    drawBadges(ctx, badges);
    drawTags(ctx, tags);
  }

  /** @param {Scene} scene */
  #updateBackground(scene) {
    const { camera, showsGround } = this;
    const { directorState, preview, ways } = this.#store;
    const { level, loading } = this.levelEntry;
    const inputs = [
      camera.cacheKey,
      this.occludedBoxes,
      devicePixelRatio,
      scene.storey,
      showsGround,
      loading,
      directorState,
      preview,
      ways,
    ];
    if (inputs.every((input, index) => input === this.#backgroundInputs[index])) return;
    this.#backgroundInputs = inputs;

    const ctx = this.#resetCanvas(this.#backgroundLayer);
    drawBackdrop(ctx, camera, scene.space);
    if (level) this.#chunks.draw(ctx, camera, level, this.#lookOf(level, scene.storey));
    else this.#chunks.clear();
    this.#backgroundLayer.ariaBusy = String(loading || !this.#chunks.complete);
    drawPlaces(ctx, camera, scene);
    const signs = drawWays(ctx, camera, ways, scene.space.id, scene.storey);
    const pins = drawOrdersAndRaids(ctx, camera, scene, this.#store);
    if (!this.#labelled) return;
    const taken = [...this.occludedBoxes, ...pins];
    this.#placeLabels = layOutPlaceLabels(ctx, camera, scene, signs, taken);
  }

  /** @param {LoadedLevel} level @param {Storey} storey */
  #lookOf({ picturedGates }, { lowMm, highMm }) {
    const openGates = this.#store.ways.flatMap(({ open, gateId = "" }) =>
      open && picturedGates.has(gateId) ? [gateId] : [],
    );
    return { storey: { lowMm, highMm }, showGround: this.showsGround, openGates };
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
