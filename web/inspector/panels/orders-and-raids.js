// The order and raid panels: lists with cancel buttons, and forms to create simple ones.

import { readPoint, wordOf } from "../../belfry.js";
import { byId, make, onSubmit, replaceChildrenKeepingFocus, setText } from "../util/dom.js";
import { formatCount, formatNumber, humanize, spaceName } from "../util/format.js";
import { formatTime, MINUTE_MS } from "../util/game-time.js";
import { findMarker, findNpcIds, InputError, markerChoices } from "./name-lookup.js";

/** @import { Method } from "../../belfry.js" */
/** @import { Order, Raid, Store } from "../state/store.js" */

const MAX_SHOWN = 50;
const MAX_SUGGESTIONS = 2000;
// The radius around a marker, so that NPCs sent there do not all stand on one point.
const SPREAD_MM = 3000;
const MODES_AT_HOME = ["MODE_HOME", "MODE_SLEEP"];

/** @param {Store} store */
export function initOrders(store) {
  const form = byId("order-form", HTMLFormElement);
  const npcsInput = byId("order-npcs", HTMLInputElement);

  byId("order-new").onclick = () => {
    npcsInput.value = store.selectedId;
    openDialog(form, store);
  };
  sendOnSubmit(form, store, "DirectorService/GiveOrder", (fields) => {
    const { npcs, mode, marker, minutes, hurry, id } = fields;
    const npcIds = findNpcIds(store.view.npcs, npcs);
    if (!marker && !MODES_AT_HOME.includes(mode)) {
      throw new InputError("Name a marker to send them to. Only home and sleep need none.");
    }
    const order = {
      id,
      npcIds,
      plans: [{ mode, places: marker ? [placeAround(marker, store)] : [] }],
      durationMs: minutes ? Math.round(Number(minutes) * MINUTE_MS) : undefined,
      hurry: Boolean(hurry),
    };
    return { order };
  });

  /** @param {Order} order */
  function makeOrder({ id, npcIds, plans: [plan], startMs, untilMs }) {
    const npcsText =
      npcIds.length === 1 ? store.nameOf(npcIds[0]) : formatCount(npcIds.length, "NPC");
    const places = (plan.places ?? []).map(({ marker }) => humanize(marker)).join(", ");
    const lines = [
      `${npcsText}: ${wordOf(plan.mode, "MODE_")}${places && ` at ${places}`}`,
      `${startMs ? `from ${formatTime(Number(startMs))} ` : ""}${formatUntil(untilMs)}`,
    ];
    return makeCard(id, lines, "Cancel", () =>
      store.sendCommand("DirectorService/CancelOrder", { orderId: id }),
    );
  }
  store.on(["directorState"], () =>
    renderCards(byId("orders"), store.directorState.orders, makeOrder),
  );
}

/** @param {Store} store */
export function initRaids(store) {
  const form = byId("raid-form", HTMLFormElement);

  byId("raid-new").onclick = () => openDialog(form, store);
  sendOnSubmit(form, store, "DirectorService/StartRaid", (fields) => {
    const { marker, metres, rally, minutes, id } = fields;
    const center = marker && findMarker(store.worldMap.markers, marker).position;
    const radiusMm = Math.round(Number(metres) * 1000);
    const raid = {
      id,
      area: center ? { circle: { center, radiusMm } } : { everything: {} },
      rally: rally ? placeAround(rally, store) : undefined,
      durationMs: Math.round(Number(minutes) * MINUTE_MS),
    };
    return { raid };
  });

  /** @param {Raid} raid */
  function makeRaid({ id, area: { circle, box, npcs }, rally, untilMs = "0" }) {
    const areaText =
      (circle &&
        `${formatNumber(circle.radiusMm / 1000)} m, ${spaceName(readPoint(circle.center).space)}`) ??
      (box && `A box, ${spaceName(readPoint(box.min).space)}`) ??
      (npcs && formatCount(npcs.ids.length, "NPC")) ??
      "Everywhere";
    const lines = [
      `${areaText}${rally ? `; rally at ${humanize(rally.marker)}` : ""}`,
      formatUntil(untilMs),
    ];
    return makeCard(id, lines, "End", () =>
      store.sendCommand("DirectorService/EndRaid", { raidId: id }),
    );
  }
  store.on(["directorState"], () =>
    renderCards(byId("raids"), store.directorState.raids, makeRaid),
  );
}

/** @param {string} marker An id or a name. @param {Store} store */
function placeAround(marker, { worldMap }) {
  return { marker: findMarker(worldMap.markers, marker).id, radiusMm: SPREAD_MM };
}

/** @param {string | undefined} untilMs */
function formatUntil(untilMs) {
  return `until ${untilMs ? formatTime(Number(untilMs)) : "cancelled"}`;
}

/**
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} makeItem
 */
function renderCards(list, items, makeItem) {
  const cards = items.slice(0, MAX_SHOWN).map(makeItem);
  const more = items.length - cards.length;
  if (more > 0) cards.push(make("li", { className: "hint" }, `and ${formatNumber(more)} more`));
  replaceChildrenKeepingFocus(list, cards);
}

/** @param {string} id @param {string[]} lines @param {string} verb @param {() => void} onclick */
function makeCard(id, lines, verb, onclick) {
  return make(
    "li",
    { className: "card" },
    make("b", { title: id }, id),
    make("button", { className: "link", name: id, ariaLabel: `${verb} ${id}`, onclick }, verb),
    ...lines.map((line) => make("p", {}, line)),
  );
}

/** @param {HTMLFormElement} form */
const dialogOf = (form) => /** @type {HTMLDialogElement} */ (form.closest("dialog"));
/** @param {HTMLFormElement} form */
const errorElementOf = (form) => /** @type {HTMLElement} */ (form.querySelector(".error"));

/** @param {HTMLFormElement} form @param {Store} store */
function openDialog(form, { worldMap }) {
  const choices = markerChoices(worldMap.markers).slice(0, MAX_SUGGESTIONS);
  byId("markers").replaceChildren(...choices.map((choice) => new Option(choice)));
  setText(errorElementOf(form), "");
  form.onreset = () => dialogOf(form).close();
  dialogOf(form).showModal();
}

/**
 * @param {HTMLFormElement} form
 * @param {Store} store
 * @param {Method} method
 * @param {(fields: Record<string, string>) => object} makeRequest May throw InputError.
 */
function sendOnSubmit(form, store, method, makeRequest) {
  onSubmit(form, async (fields) => {
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    try {
      if (await store.sendCommand(method, makeRequest(fields))) return form.reset();
      setText(errorElementOf(form), store.actionError);
      store.setActionError("");
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      setText(errorElementOf(form), error.message);
    } finally {
      form.ariaBusy = null;
    }
  });
}
