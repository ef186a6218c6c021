// Formats and parses game time. Days count from 0 in code, and from d1 in text.

import { dateOf } from "../../belfry.js";
import { humanize } from "./format.js";

/** @import { Calendar } from "../../belfry.js" */

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** @param {number} timeMs */
export const dayOf = (timeMs) => Math.floor(timeMs / DAY_MS);

/** @param {number} timeMs */
export const sinceMidnight = (timeMs) => timeMs - dayOf(timeMs) * DAY_MS;

/** Such as "06:40". @param {number} timeMs */
export function formatHour(timeMs) {
  const minutes = Math.floor(sinceMidnight(timeMs) / MINUTE_MS);
  const parts = [Math.floor(minutes / 60), minutes % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}

/** Such as "d3 06:40". @param {number} timeMs */
export const formatTime = (timeMs) => `d${dayOf(timeMs) + 1} ${formatHour(timeMs)}`;

/**
 * Such as "Wed, spring 3".
 * @param {number} day
 * @param {Calendar} calendar
 */
export function formatDate(day, calendar) {
  if (calendar.seasons.length === 0) return "";
  const { season, day: dayOfSeason, weekday } = dateOf(calendar, day * DAY_MS);
  return `${weekday[0].toUpperCase()}${weekday.slice(1)}, ${humanize(season)} ${dayOfSeason}`;
}

/**
 * Parses "[dN] HH:MM[:SS]". Returns null if the text does not match.
 * @param {string} text @param {number} today The day to use if the text has none.
 */
export function parseTime(text, today) {
  const match = /^(?:d(-?\d+)\s+)?([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/.exec(text);
  if (!match) return null;
  const [, day = today + 1, hours, minutes, seconds = 0] = match;
  return (+day - 1) * DAY_MS + +hours * HOUR_MS + +minutes * MINUTE_MS + +seconds * 1000;
}
