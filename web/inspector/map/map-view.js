// The main map's controller: the current space and storey, zoom, hover, selection and redraws.

import { positionAt } from "../../belfry.js";
import { LevelCache } from "../level/level-cache.js";
import { LevelControls } from "../level/level-controls.js";
import { byId, setText } from "../util/dom.js";
import { formatNumber } from "../util/format.js";
import { roundLength } from "./background.js";
import { ClearView } from "./clear-view.js";
import { clusterAt } from "./clusters.js";
import { bindGestures, ZOOM_STEP } from "./gestures.js";
import { SpacePicker } from "./space-picker.js";
import { SpaceRenderer } from "./space-renderer.js";
import { spritesBySpace } from "./sprites.js";

/** @import { ForecastCache } from "../forecast/forecast-cache.js" */
/** @import { Storey } from "../level/storeys.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Spot } from "../state/ways.js" */

// The minimum scale, in pixels per millimetre, at which a search result is shown.
const SEARCH_RESULT_SCALE = 0.006;

export class MapView {
  /** Whether the camera follows the selected NPC. */
  following = false;

  #store;
  #forecasts;
  #container = byId("map");
  #controls = ["search-bar", "level-key", "insets", "legend", "zoom"].map((id) => byId(id));
  /** These cover the map only at times, or in a narrow window. */
  #panels = ["banners", "selection", "status-errors"].map((id) => byId(id));
  #renderer;
  #spacePicker;
  #levelControls;
  /** Whether the whole space is kept in view, as it is until the user moves the map. */
  #fitted = true;
  /** @type {{x: number, y: number} | null} */
  #pointer = null;
  /** Whether the selected NPC has yet to be brought into view, which may wait for a forecast. */
  #revealing = false;
  #dirty = true;
  #lastDrawKey = "";

  /** @param {Store} store @param {ForecastCache} forecasts */
  constructor(store, forecasts) {
    this.#store = store;
    this.#forecasts = forecasts;
    const levels = new LevelCache(store);
    this.#renderer = new SpaceRenderer(this.#container, store, levels, { labelled: true });
    this.#spacePicker = new SpacePicker(store, levels, (space) => {
      this.following = false;
      this.#showSpace(space);
    });
    this.#levelControls = new LevelControls(this.#renderer, (storey) => this.#showStorey(storey));

    bindGestures(this.#container, {
      pan: (dx, dy) => this.#pan(dx, dy),
      zoom: (factor, x, y) => this.#zoom(factor, x, y),
      fit: () => this.#fit(),
      climb: (count) => {
        const { storeys, storey } = this.#renderer;
        this.#showStorey(storeys[storeys.indexOf(storey) + count] ?? storey);
      },
      tap: (x, y) => this.#tap(x, y),
      hover: (at) => (this.#pointer = at),
    });
    byId("zoom-in").onclick = () => this.#zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.#zoom(1 / ZOOM_STEP);
    byId("zoom-fit").onclick = () => this.#fit();
    const resizes = new ResizeObserver(() => this.#measure());
    for (const element of [this.#container, ...this.#controls]) resizes.observe(element);

    store.on(["world"], () => this.#showLargestSpace());
    store.on(["worldMap"], () => this.#onWorldMapChange());
    store.on(
      ["npcs", "away", "worldMap", "directorState", "preview", "forecast", "ways", "level"],
      () => (this.#dirty = true),
    );
    store.on(["selection"], () => (this.following &&= store.selectedId !== ""));
    store.on(["frame"], () => this.#draw());
  }

  /** Selects an NPC and brings it into view. @param {string} id */
  showNpc(id) {
    this.#store.select(id);
    this.#container.scrollIntoView({ block: "nearest" });
    this.#revealing = true;
    this.#keepSelectedInView();
  }

  /** @param {Spot} point */
  showPlace(point) {
    this.following = false;
    this.#showSpace(point.space);
    this.#renderer.heightMm = point.zMm;
    this.#renderer.camera.scale = Math.max(this.#renderer.camera.scale, SEARCH_RESULT_SCALE);
    this.#centreOn(point);
  }

  #keepSelectedInView() {
    if (!this.following && (!this.#revealing || this.#forecasts.stale)) return;
    this.#revealing = false;
    const { npcs, timeMs } = this.#forecasts.snapshot();
    const npc = npcs.get(this.#store.selectedId);
    if (!npc) return;
    const position = positionAt(npc.activity, timeMs);
    if (position.space !== this.#renderer.space.id) this.#showSpace(position.space);
    this.#renderer.heightMm = position.zMm;
    const { camera } = this.#renderer;
    const pixel = { x: camera.x(position), y: camera.y(position) };
    if (this.following || !this.#clearView().includes(pixel)) this.#centreOn(position);
  }

  #clearView() {
    return new ClearView(this.#container, [...this.#controls, ...this.#panels]);
  }

  /** @param {Spot} point */
  #centreOn(point) {
    this.#fitted = false;
    const { camera } = this.#renderer;
    const { x, y } = this.#clearView().centre();
    camera.centre = point;
    camera.pan(x - camera.width / 2, y - camera.height / 2);
  }

  #measure() {
    const { clientWidth: width, clientHeight: height } = this.#container;
    Object.assign(this.#renderer.camera, { width, height });
    this.#renderer.occludedBoxes = this.#controls.map((control) => ({
      x: control.offsetLeft,
      y: control.offsetTop,
      width: control.offsetWidth,
      height: control.offsetHeight,
    }));
    this.#dirty = true;
  }

  #onWorldMapChange() {
    const { space, camera } = this.#renderer;
    if (!this.#store.worldMap.spaces.has(space.id)) return this.#showLargestSpace();
    camera.projection = space.projection;
    this.#spacePicker.show(space.id);
  }

  #showLargestSpace() {
    this.#showSpace([...this.#store.worldMap.spaces.keys()][0] ?? "");
  }

  /** @param {string} space */
  #showSpace(space) {
    this.#renderer.showSpace(space);
    this.#spacePicker.show(space);
    this.#fitted = this.#dirty = true;
    this.#keepFitted();
  }

  /** @param {Storey} storey */
  #showStorey(storey) {
    if (storey === this.#renderer.storey) return;
    this.following = false;
    this.#renderer.heightMm = storey.floorMm;
  }

  #fit() {
    this.following = false;
    this.#fitted = true;
  }

  #keepFitted() {
    if (!this.#fitted) return;
    const { camera, space } = this.#renderer;
    const side = Math.min(64, camera.width / 10);
    const margins = { left: side, right: side + this.#spacePicker.width, top: 68, bottom: 56 };
    camera.fit(space.bounds, margins);
  }

  /** @param {number} dx @param {number} dy */
  #pan(dx, dy) {
    this.#fitted = this.following = false;
    this.#renderer.camera.pan(dx, dy);
  }

  /** @param {number} factor @param {number} [x] @param {number} [y] */
  #zoom(factor, x, y) {
    this.#fitted = false;
    this.#renderer.camera.zoom(factor, x, y);
  }

  /** @param {number} x @param {number} y */
  #tap(x, y) {
    const { camera, sprites, storey } = this.#renderer;
    const cluster = clusterAt(camera, sprites, x, y);
    const id = cluster[cluster.indexOf(this.#store.selectedId) + 1] ?? cluster[0] ?? "";
    const door = storey.markers.find(
      ({ position, doorTo }) =>
        doorTo && Math.hypot(camera.x(position) - x, camera.y(position) - y) < 10,
    );
    if (!id && door?.doorTo) {
      this.#showSpace(door.doorTo.position.space);
      this.#renderer.heightMm = door.doorTo.position.zMm;
    } else {
      this.#store.select(id);
    }
    // In a narrow window, the NPC's panel may have opened over it.
    const panel = new ClearView(this.#container, [byId("selection")]);
    if (id && !panel.includes({ x, y })) this.#revealing = true;
  }

  #hoveredId() {
    if (!this.#pointer) return "";
    const { selectedId } = this.#store;
    const cluster = clusterAt(
      this.#renderer.camera,
      this.#renderer.sprites,
      this.#pointer.x,
      this.#pointer.y,
    );
    return cluster.includes(selectedId) ? selectedId : (cluster[0] ?? "");
  }

  #draw() {
    const { selectedId } = this.#store;
    this.#keepSelectedInView();
    this.#keepFitted();

    const snapshot = this.#forecasts.snapshot();
    const hoveredId = this.#hoveredId();
    const highlightedIds = [selectedId, hoveredId];
    const drawKey = [
      snapshot.timeMs,
      this.#renderer.camera.cacheKey,
      this.#renderer.heightMm,
      this.#renderer.groundChoice,
      devicePixelRatio,
      highlightedIds,
    ].join();
    if (!this.#dirty && drawKey === this.#lastDrawKey) return;
    this.#dirty = false;
    this.#lastDrawKey = drawKey;

    const spaces = spritesBySpace(snapshot);
    this.#renderer.draw(snapshot, spaces, highlightedIds);
    this.#spacePicker.draw(snapshot, spaces, highlightedIds);
    this.#levelControls.update();
    this.#container.classList.toggle("over-npc", hoveredId !== "");
    this.#drawScale();
  }

  #drawScale() {
    const { camera } = this.#renderer;
    const mm = roundLength(camera, 110);
    const bar = byId("scale");
    bar.style.width = `${Math.round(mm * camera.scale)}px`;
    setText(bar, mm >= 1e6 ? `${formatNumber(mm / 1e6)} km` : `${formatNumber(mm / 1000)} m`);
  }
}
