// The orders: their cards, and a form that gives an order of one plan.

import { wordOf } from "../../belfry.js";
import { makeNpcLinks } from "../panels/references.js";
import { byId, make } from "../util/dom.js";
import { formatCount, humanize } from "../util/format.js";
import { formatTime } from "../util/game-time.js";
import { formatUntil, initCards, makeNames, makeProblems } from "./cards.js";
import { initFormDialog, placeAround, readDuration, readNumber } from "./form-dialog.js";
import { findNpcIds, InputError } from "./name-lookup.js";
import { suggestNpcs } from "./npcs-field.js";

/** @import { MapView } from "../map/map-view.js" */
/** @import { Order, Store } from "../state/store.js" */

const MODES_AT_HOME = ["MODE_HOME", "MODE_SLEEP", "MODE_AWAY"];
// So that several followers do not all stand on one point.
const FOLLOWERS_SPREAD_MM = 1500;

/** @param {Store} store @param {MapView} map */
export function initOrders(store, map) {
  const form = byId("order-form", HTMLFormElement);
  const npcsInput = byId("order-npcs", HTMLInputElement);
  suggestNpcs(npcsInput, byId("order-npcs-suggestions"), store);
  suggestNpcs(byId("order-leader", HTMLInputElement), byId("order-leader-suggestions"), store);

  const modeSelect = byId("order-mode", HTMLSelectElement);
  function showFieldsOfMode() {
    byId("order-marker-field").hidden = modeSelect.value === "MODE_FOLLOW";
    byId("order-leader-field").hidden = modeSelect.value !== "MODE_FOLLOW";
    byId("order-range-field").hidden = modeSelect.value !== "MODE_WANDER";
  }
  modeSelect.onchange = showFieldsOfMode;

  /** @param {Record<string, string>} fields @param {string[]} npcIds */
  function makePlan({ mode, marker, leader }, npcIds) {
    if (mode === "MODE_FOLLOW") {
      const [leaderId, ...others] = findNpcIds(store.roster, leader);
      if (!leaderId || others.length > 0) throw new InputError("Name one NPC for them to follow.");
      if (npcIds.includes(leaderId)) throw new InputError("An NPC cannot follow itself.");
      return { mode, leaderId, radiusMm: npcIds.length > 1 ? FOLLOWERS_SPREAD_MM : 0 };
    }
    if (!marker && MODES_AT_HOME.includes(mode)) return { mode };
    if (!marker)
      throw new InputError("Name a marker to send them to. Home, sleep and away need none.");
    const place = placeAround(marker, store);
    if (mode === "MODE_WANDER")
      place.radiusMm = Math.round(Number(readNumber(form, "range")) * 1000);
    return { mode, places: [place] };
  }

  const open = initFormDialog(form, store, {
    method: "DirectorService/GiveOrder",
    onSent: ({ order }) => reveal(order.id),
    subjects: {
      "order.id": "The id",
      "order.npc_ids": "The list of NPCs",
      "order.plans[0].leader_id": "The leader",
      "order.plans[": "The marker",
      "order.plans": "The order",
    },
    makeRequest(fields) {
      const { npcs, hurry, id } = fields;
      const npcIds = findNpcIds(store.roster, npcs);
      if (npcIds.length === 0) throw new InputError("Name at least one NPC.");
      const plans = [makePlan(fields, npcIds)];
      const durationMs = readDuration(form, store);
      return { order: { id, npcIds, plans, durationMs, hurry: Boolean(hurry) } };
    },
    existing: {
      method: "DirectorService/ListOrders",
      noun: "order",
      /** @param {Order} order */
      describe(order) {
        const { npcIds, untilMs } = order;
        const who =
          npcIds.length === 1 ? store.roster.labelOf(npcIds[0]) : formatCount(npcIds.length, "NPC");
        return `${who}: ${describePlan(order, store)}, ${formatUntil(untilMs)}`;
      },
    },
  });
  byId("order-new").onclick = () => {
    npcsInput.value = store.selectedId;
    showFieldsOfMode();
    open();
  };

  const reveal = initCards(byId("orders"), store, {
    items: () => store.directorState.orders,
    verb: "Cancel",
    remove: (orderId) => store.sendCommand("DirectorService/CancelOrder", { orderId }),
    makeLines(order) {
      const { npcIds, startMs, untilMs } = order;
      const alone = npcIds.length === 1;
      const who = alone ? makeNpcLinks(npcIds, store, map) : [formatCount(npcIds.length, "NPC")];
      const from = startMs && `from ${formatTime(Number(startMs))} `;
      return [
        make("p", {}, ...who, `: ${describePlan(order, store)}`),
        make("p", {}, from, formatUntil(untilMs)),
        ...(alone ? [] : makeNames(npcIds, store, map)),
        ...makeProblems(order.problems, npcIds.length, store, map),
      ];
    },
  });
}

/** Of its first plan. @param {Order} order @param {Store} store */
function describePlan({ plans: [{ mode, places = [], anyOf, room, leaderId }] }, { roster }) {
  const word = wordOf(mode, "MODE_");
  if (leaderId) return `${word} ${roster.labelOf(leaderId)}`;
  if (room) return `${word} in ${humanize(room)}`;
  const names = (anyOf ?? places).map(({ marker }) => humanize(marker)).join(anyOf ? " or " : ", ");
  return `${word}${names && ` at ${names}`}`;
}
