// The selected NPC's panel: its activity, its demeanour, and the shard's explanation of its plan.

import { wordOf } from "../../belfry.js";
import { byId, make, replaceChildrenKeepingFocus, setText } from "../util/dom.js";
import { describeActivity, humanize, shownState } from "../util/format.js";
import { formatTime } from "../util/game-time.js";
import { poll } from "../util/poll.js";
import { makeCitation, makeNpcLinks } from "./references.js";

/** @import { Activity, Npc } from "../../belfry.js" */
/** @import { ForecastCache } from "../forecast/forecast-cache.js" */
/** @import { MapView } from "../map/map-view.js" */
/** @import { Store } from "../state/store.js" */
/** @import { WorldMap } from "../state/world-map.js" */
/**
 * @typedef {{subject: string, outcome: string, reason?: string,
 *   source?: {file: string, line: number}}} Verdict
 * @typedef {{summary?: string[], driverPlans?: Verdict[], plans?: Verdict[], variants?: Verdict[],
 *   entries?: Verdict[], closedWays?: Verdict[]}} Explanation
 */

const POLL_MS = 1000;

/** @param {Store} store @param {ForecastCache} forecasts @param {MapView} map */
export function initNpcPanel(store, forecasts, map) {
  const follow = byId("follow");
  /** @type {Npc | undefined} */
  let shown;
  let explanationJson = "";

  const refreshExplanation = poll(async () => {
    const npcId = store.selectedId;
    if (!store.npcs.has(npcId) || !store.view.live) return;
    /** @type {Explanation} */
    const reply = await store.shard.call("AdminService/ExplainNpc", { npcId });
    const { summary, driverPlans, plans, variants, entries, closedWays } = reply;
    const text = JSON.stringify([summary, driverPlans, plans, variants, entries, closedWays]);
    if (npcId !== store.selectedId || text === explanationJson) return;
    explanationJson = text;
    byId("explanation").replaceChildren(...makeExplanation(reply));
  }, POLL_MS);

  store.on(["selection", "npcs", "away"], () => {
    const npc = store.npcs.get(store.selectedId);
    // One that has just left the watch is shown until it is known to be away or removed.
    if (npc === shown || (!npc && shown?.id === store.selectedId)) return;
    if (npc?.id !== shown?.id) {
      explanationJson = "";
      byId("explanation").replaceChildren();
      byId("selection").scrollTop = 0;
    }
    shown = npc;
    byId("npc").hidden = !npc;
    byId("no-selection").hidden = Boolean(npc);
    if (!npc) return;
    setText(byId("npc-name"), npc.name);
    setText(byId("npc-id"), npc.id);
    setText(byId("npc-activity"), describeActivity(npc.activity, store));
    byId("npc-state").className = shownState(npc.activity);
    replaceChildrenKeepingFocus(byId("npc-facts"), listFacts(npc, store, map));
    refreshExplanation();
  });

  store.on(["selection", "preview", "forecast"], () => {
    const { npcs, timeMs } = forecasts.snapshot();
    const forecastNpc = npcs.get(store.selectedId);
    byId("npc-forecast").hidden = !store.preview;
    const doing = forecastNpc ? describeActivity(forecastNpc.activity, store) : "Not in the world";
    setText(
      byId("npc-forecast-activity"),
      forecasts.stale ? "…" : `${formatTime(timeMs)}: ${doing}`,
    );
  });

  byId("npc-close").onclick = () => store.select("");
  follow.onclick = () => (map.following = !map.following);
  store.on(["frame"], () => {
    if (follow.ariaPressed !== String(map.following)) follow.ariaPressed = String(map.following);
  });
}

/** @param {Npc} npc @param {Store} store @param {MapView} map */
function listFacts({ activity, habits, dataJson }, store, map) {
  const { rooms } = store.worldMap.space(activity.position.space);
  const partners = makeNpcLinks(activity.partners, store, map);
  /** @type {Record<string, Node | string | false | undefined>} */
  const facts = {
    Demeanour: activity.demeanour && make("em", {}, activity.demeanour),
    "Driven by": activity.driver !== "timetable" && `${activity.driver} ${activity.driverId}`,
    Room: activity.walk.length === 0 && rooms.find(({ id }) => id === activity.room)?.name,
    ...seatFact(activity, store.worldMap),
    Until: activity.untilMs !== undefined && formatTime(activity.untilMs),
    Follows: activity.leaderId && makeNpcLinks([activity.leaderId], store, map)[0],
    With: partners.length > 0 && make("span", {}, ...partners),
    Animations: activity.animations.join(", "),
    Animals: activity.animals.map(humanize).join(", "),
    Topics: [...new Set([...activity.topics, ...habits.topics])].join(", "),
    Data: dataJson && make("code", {}, dataJson),
  };
  return Object.entries(facts).flatMap(([term, fact]) =>
    fact ? [make("dt", {}, term), make("dd", {}, fact)] : [],
  );
}

/** @param {Activity} activity @param {WorldMap} worldMap @returns {Record<string, string>} */
function seatFact({ seat, place, to }, { markers }) {
  if (seat === undefined) return {};
  const marker = markers.get(to || place);
  if (marker?.queue) return { Queue: seat === 0 ? "at the front" : `${seat} ahead of it` };
  return { [marker?.seats[seat]?.isBed ? "Bed" : "Seat"]: `number ${seat}` };
}

/** @param {Explanation} explanation */
function makeExplanation({ summary = [], driverPlans, plans, variants, entries, closedWays }) {
  const lists = {
    "Closed ways": closedWays,
    "Plans of the order or raid": driverPlans,
    "Plans of this entry": plans,
    "Routine of the day": variants,
    "Entries of the day": entries,
  };
  return [
    make("p", { className: "summary" }, summary.join(" ")),
    ...Object.entries(lists).flatMap(([title, verdicts]) =>
      verdicts
        ? [
            make("h4", {}, title),
            make("ol", { className: "verdicts" }, ...verdicts.map(makeVerdict)),
          ]
        : [],
    ),
  ];
}

/** @param {Verdict} verdict */
function makeVerdict({ subject, outcome, reason, source }) {
  const word = wordOf(outcome, "OUTCOME_");
  return make(
    "li",
    { className: word },
    make("i", { role: "img", ariaLabel: humanize(word), title: humanize(word) }),
    make("span", {}, make("b", {}, subject), reason && make("small", {}, ` ${reason}`)),
    source && makeCitation(source),
  );
}
