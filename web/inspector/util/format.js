// Formats ids, counts and activities for display.

/** @import { Activity } from "../../belfry.js" */
/** @import { Store } from "../state/store.js" */
/** @import { WorldMap } from "../state/world-map.js" */

/** @type {Record<string, string>} */
export const STATE_NAMES = {
  at_place: "At a place",
  walking: "Walking",
  hurrying: "Hurrying",
  talking: "Talking",
};

/** Its state, unless it is away. @param {Activity} activity */
export const shownState = ({ state, away }) => (away ? "away" : state);

/** @type {Record<string, string>} */
const MODE_PHRASES = {
  home: "At home in",
  sleep: "Asleep in",
  work: "Working at",
  visit: "Visiting",
  chat: "Chatting at",
  sit: "Sitting at",
  pet: "With the animals at",
  patrol: "On patrol at",
  wander: "Wandering about",
  defend: "Defending",
};

// An NPC this close to a marker is said to be at it.
const AT_MARKER_MM = 10_000;

/** Turns "my:south-gate" into "south-gate". @param {string} id */
export const localPart = (id) => id.slice(id.indexOf(":") + 1);

/** Turns "my:south-gate" into "south gate". @param {string} id */
export const humanize = (id) => localPart(id).replace(/[-_]/g, " ");

/** Strips case and accents for matching typed text: "Zoë" becomes "zoe". @param {string} text */
export const foldForSearch = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** @param {string} space */
export const spaceName = (space) => humanize(space) || "outdoors";

/** @param {{open: boolean}} way */
export const wayState = ({ open }) => (open ? "open" : "shut");

/** @param {number} count */
export const formatNumber = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const formatCount = (count, noun) =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Whether it is a wanderer's walk between its points, or a follower's with it. @param {Activity} activity */
export const isHop = ({ mode, place, to }) =>
  (mode === "wander" || mode === "follow") && to === place;

/** @param {Activity} activity @param {Pick<Store, "worldMap" | "roster">} names */
export function describeActivity(activity, { worldMap, roster }) {
  const { state, driver, mode, place, to, cutOffFrom, leaderId, seat, away } = activity;
  if (away) return `Away, having left at ${humanize(place)}`;
  if (state === "talking") return `Talking ${whereabouts(activity, worldMap)}`;
  if (driver === "game") return "Where the game has put it";
  if (cutOffFrom) return `Stranded, with no open way to ${humanize(cutOffFrom)}`;
  const company = leaderId && ` with ${roster.labelOf(leaderId)}`;
  if (state !== "at_place" && !isHop(activity))
    return `${STATE_NAMES[state]}${company} to ${humanize(to)}`;
  if (leaderId) return `At ${humanize(place)}${company}`;
  if (seat !== undefined && worldMap.markers.get(place)?.queue)
    return `In the queue at ${humanize(place)}`;
  return `${MODE_PHRASES[mode] ?? "At"} ${humanize(place)}`;
}

/**
 * `place` is only where a talker last stood: a jump or a new driver drops its walk wherever it is,
 * and the game may move it.
 * @param {Activity} activity @param {WorldMap} worldMap
 */
function whereabouts({ place, to, position }, { markers }) {
  if (to) return `on the way to ${humanize(to)}`;
  const marker = markers.get(place)?.position;
  if (marker?.space !== position.space)
    return position.space ? `in ${spaceName(position.space)}` : "outdoors";
  const { xMm, yMm, zMm } = position;
  const mm = Math.hypot(xMm - marker.xMm, yMm - marker.yMm, zMm - marker.zMm);
  const relation = mm <= AT_MARKER_MM ? "at" : `${formatNumber(Math.round(mm / 1000))} m from`;
  return `${relation} ${humanize(place)}`;
}
