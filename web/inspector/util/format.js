// Formats ids, counts and activities for display.

/** @import { Activity } from "../../belfry.js" */

/** @type {Record<string, string>} */
export const STATE_NAMES = {
  at_place: "At a place",
  walking: "Walking",
  hurrying: "Hurrying",
  talking: "Talking",
};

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
  defend: "Defending",
};

/** Turns "my:south-gate" into "south gate". @param {string} id */
export const humanize = (id) => id.slice(id.indexOf(":") + 1).replace(/[-_]/g, " ");

/** Strips case and accents for matching typed text: "Zoë" becomes "zoe". @param {string} text */
export const foldForSearch = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** @param {string} space */
export const spaceName = (space) => humanize(space) || "outdoors";

/** @param {number} count */
export const formatNumber = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const formatCount = (count, noun) =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{file: string, line: number}} source */
export const formatSource = ({ file, line }) => `${file.split("/").at(-1)}:${line}`;

/** @param {Activity} activity */
export function describeActivity({ state, driver, mode, place, to }) {
  if (state === "talking") return `Talking ${to ? "on the way to" : "at"} ${humanize(to || place)}`;
  if (driver === "game") return "Where the game has put it";
  if (state !== "at_place") return `${STATE_NAMES[state]} to ${humanize(to)}`;
  return `${MODE_PHRASES[mode] ?? "At"} ${humanize(place)}`;
}
