// The map's controls for a level: the list of storeys, the switch for the walkable ground, and a
// key with the ground's costs and what could not be drawn.

import { byId, make, setText } from "../util/dom.js";
import { formatCount, formatNumber } from "../util/format.js";
import { costTint, formatCost } from "./costs.js";

/** @import { SpaceRenderer } from "../map/space-renderer.js" */
/** @import { Storey } from "./storeys.js" */

const MAX_COSTS = 6;

export class LevelControls {
  #renderer;
  #storeyList = byId("storey", HTMLSelectElement);
  #groundSwitch = byId("show-ground");
  /** @type {Storey[]} */
  #listedStoreys = [];
  #listedCosts = "";

  /** @param {SpaceRenderer} renderer @param {(storey: Storey) => void} showStorey */
  constructor(renderer, showStorey) {
    this.#renderer = renderer;
    this.#storeyList.onchange = () =>
      showStorey(this.#listedStoreys[Number(this.#storeyList.value)]);
    this.#groundSwitch.onclick = () => {
      if (!this.#groundSwitch.hidden) renderer.groundChoice = !renderer.showsGround;
    };
  }

  update() {
    const { storeys, storey, showsGround, levelEntry } = this.#renderer;
    const { level, loading, error } = levelEntry;
    if (storeys !== this.#listedStoreys) this.#listStoreys(storeys);
    const value = String(storeys.indexOf(storey));
    if (this.#storeyList.value !== value) this.#storeyList.value = value;

    this.#groundSwitch.toggleAttribute("hidden", !level?.hasTiles);
    if (this.#groundSwitch.ariaPressed !== String(showsGround)) {
      this.#groundSwitch.ariaPressed = String(showsGround);
    }

    const costs = level && showsGround && level.costs.length > 1 ? level.costs : [];
    if (costs.join() !== this.#listedCosts) this.#listCosts(costs);
    let note = describeMissing(level?.missingPictures ?? []);
    if (error) note = `The level cannot be drawn: ${error}`;
    else if (loading && !level) note = "Loading the level…";
    setText(byId("level-note"), note);
    byId("level-key").toggleAttribute("hidden", !note && costs.length === 0);
  }

  /** @param {Storey[]} storeys */
  #listStoreys(storeys) {
    this.#listedStoreys = storeys;
    const options = storeys.map(({ floorMm }, index) => {
      const metres = formatNumber(Math.round(floorMm / 100) / 10 || 0);
      return new Option(`storey ${index + 1}, ${metres} m`, String(index));
    });
    this.#storeyList.replaceChildren(...options.reverse());
    this.#storeyList.hidden = storeys.length < 2;
  }

  /** @param {number[]} costs In ascending order. */
  #listCosts(costs) {
    this.#listedCosts = costs.join();
    const count = Math.min(costs.length, MAX_COSTS);
    const items = Array.from({ length: count }, (_, index) => {
      const cost = costs[Math.round((index * (costs.length - 1)) / (count - 1))];
      const { colour, alpha } = costTint(cost);
      const swatch = make("i");
      swatch.style.background = `color-mix(in srgb, var(--${colour}) ${100 * alpha}%, var(--ground))`;
      return make("li", {}, swatch, formatCost(cost));
    });
    byId("costs").replaceChildren(...items);
  }
}

/** @param {string[]} files */
function describeMissing(files) {
  if (files.length === 0) return "";
  const others = files.length > 1 ? ` and ${formatCount(files.length - 1, "other")}` : "";
  return `Missing picture: ${files[0]}${others}`;
}
