// Switches the map to another space: a drop-down of all spaces, and live insets of a few.

import { byId, make, replaceChildrenKeepingFocus, setText } from "../util/dom.js";
import { formatNumber } from "../util/format.js";
import { SpaceRenderer } from "./space-renderer.js";

/** @import { Snapshot } from "../forecast/forecast-cache.js" */
/** @import { LevelCache } from "../level/level-cache.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Sprite } from "./sprites.js" */

const MAX_INSETS = 3;
const MARGINS = { left: 10, right: 10, top: 10, bottom: 10 };

export class SpacePicker {
  /** The width in pixels that the insets cover on the map's right side. */
  width = 0;

  #store;
  #levels;
  #showSpace;
  #list = byId("space", HTMLSelectElement);
  #column = byId("insets");
  /** @type {{renderer: SpaceRenderer, container: HTMLElement, count: HTMLElement}[]} */
  #insets = [];

  /** @param {Store} store @param {LevelCache} levels @param {(space: string) => void} showSpace */
  constructor(store, levels, showSpace) {
    this.#store = store;
    this.#levels = levels;
    this.#showSpace = showSpace;
    this.#list.onchange = () => showSpace(this.#list.value);
    new ResizeObserver(() => this.#measure()).observe(this.#column);
  }

  /** @param {string} shown The space that the map shows. */
  show(shown) {
    const ids = [...this.#store.worldMap.spaces.keys()];
    this.#list.replaceChildren();
    for (const id of ids) this.#list.append(new Option(this.#store.worldMap.space(id).name, id));
    this.#list.value = shown;
    this.#list.hidden = ids.length < 2;

    this.#insets = [];
    const others = ids.filter((id) => id !== shown).slice(0, MAX_INSETS);
    replaceChildrenKeepingFocus(
      this.#column,
      others.map((id, index) => this.#makeInset(id, index)),
    );
    this.#measure();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Map<string, Sprite[]>} spaces
   * @param {string[]} highlightedIds
   */
  draw(snapshot, spaces, highlightedIds) {
    for (const { renderer, count } of this.#insets) {
      renderer.draw(snapshot, spaces, highlightedIds);
      setText(count, formatNumber(spaces.get(renderer.space.id)?.length ?? 0));
    }
  }

  /** @param {string} space @param {number} index */
  #makeInset(space, index) {
    const container = make("span", { className: "canvas-stack" });
    const count = make("span", { className: "count" });
    const renderer = new SpaceRenderer(container, this.#store, this.#levels, { labelled: false });
    renderer.showSpace(space);
    this.#insets.push({ renderer, container, count });
    return make(
      "button",
      {
        className: "inset",
        name: `inset-${index}`,
        ariaLabel: `Show ${renderer.space.name}`,
        onclick: () => this.#showSpace(space),
      },
      container,
      make("span", { className: "caption" }, make("span", {}, renderer.space.name), count),
    );
  }

  #measure() {
    this.width = this.#column.offsetWidth;
    for (const { renderer, container } of this.#insets) {
      Object.assign(renderer.camera, {
        width: container.clientWidth,
        height: container.clientHeight,
      });
      renderer.camera.fit(renderer.space.bounds, MARGINS);
    }
  }
}
