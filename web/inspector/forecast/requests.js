// Fetches forecasts with AdminService/Preview. Orders and raids apply only to future times.

import { readActivity, readClock, wordOf } from "../../belfry.js";
import { DAY_MS, dayOf, HOUR_MS } from "../util/game-time.js";

/** @import { Activity, Shard } from "../../belfry.js" */
/** @import { Store } from "../state/store.js" */
/**
 * @typedef {{startMs: number, endMs: number, activity: Activity, certainty: string,
 *   seatMarker: string}} Stretch
 * @typedef {{id: string, name: string, stretches: Stretch[]}} Itinerary
 * @typedef {{npcIds?: string[], fromMs?: number, untilMs: number, jump?: boolean}} Span
 * @typedef {{name: string, on: boolean}[]} Flags
 * @typedef {{flags: Flags, timetableOnly?: boolean}} PreviewOptions
 */

// No NPC is mid-walk right after a jump, so a forecast jumps to this long before the target time
// and simulates from there.
const WARM_UP_MS = 2 * HOUR_MS;

/** The shard's clock had already passed the start of a span that was to be simulated from now. */
class SpanPassedError extends Error {}

/**
 * Fetches one day's itineraries, simulated from a jump to its midnight. The rest of today is
 * simulated from the present instead, so that it starts from the NPCs' live positions.
 * @param {Store} store @param {number} day @param {Flags} flags @param {string[]} npcIds
 */
export async function fetchDay(store, day, flags, npcIds) {
  const { shard, view } = store;
  const whole = { npcIds, fromMs: day * DAY_MS, untilMs: (day + 1) * DAY_MS, jump: true };
  if (day > dayOf(view.now())) return fetchItineraries(shard, whole, { flags });
  const past = { flags, timetableOnly: true };
  if (day < dayOf(store.earliestFutureTime())) return fetchItineraries(shard, whole, past);

  const restOfToday = await fetchItineraries(shard, { npcIds, untilMs: whole.untilMs }, { flags });
  const untilMs = Math.max(
    whole.fromMs,
    ...restOfToday.map(({ stretches }) => stretches[0].startMs),
  );
  const days = await fetchItineraries(shard, { ...whole, untilMs }, past);
  append(days, restOfToday);
  return days;
}

/**
 * Fetches itineraries that end at `timeMs`. A time in the next 24 hours is simulated from the
 * present.
 * @param {Store} store @param {number} timeMs @param {Flags} flags
 * @param {string[]} [npcIds] Defaults to all NPCs.
 */
export async function fetchMoment({ shard, view }, timeMs, flags, npcIds) {
  const aheadMs = timeMs - view.now();
  if (aheadMs >= 0 && aheadMs <= DAY_MS) {
    try {
      return await fetchItineraries(shard, { npcIds, fromMs: timeMs, untilMs: timeMs }, { flags });
    } catch (error) {
      if (!(error instanceof SpanPassedError)) throw error;
    }
  }
  const warmUp = { npcIds, fromMs: timeMs - WARM_UP_MS, untilMs: timeMs, jump: true };
  return fetchItineraries(shard, warmUp, { flags, timetableOnly: aheadMs < 0 });
}

/**
 * Fetches complete itineraries for some or all NPCs, following page tokens and continuing replies
 * that end early.
 * @param {Shard} shard
 * @param {Span} span
 * @param {PreviewOptions} options
 * @returns {Promise<Itinerary[]>}
 */
async function fetchItineraries(shard, span, options) {
  const pages = [];
  let pageToken = "";
  do {
    const request = { forecast: { ...span, pageToken }, ...options };
    const { forecast } = await shard.call("AdminService/Preview", request);
    const runsToMoment = !span.jump && span.fromMs === span.untilMs;
    if (runsToMoment && readClock(forecast.clock).timeMs > span.untilMs)
      throw new SpanPassedError();
    /** @type {Itinerary[]} */
    const page = (forecast.itineraries ?? []).map(readItinerary);
    const reachedMs = Number(forecast.untilMs ?? 0);
    if (page.length > 0 && Number(forecast.fromMs ?? 0) < reachedMs && reachedMs < span.untilMs) {
      const rest = { ...span, npcIds: page.map(({ id }) => id), fromMs: reachedMs };
      append(page, await fetchItineraries(shard, rest, options));
    }
    pages.push(page);
    pageToken = forecast.nextPageToken;
  } while (pageToken);
  return pages.flat();
}

/**
 * Truncates each itinerary where its continuation starts, and appends the continuation. A stay that
 * spans the boundary is merged into one stretch.
 * @param {Itinerary[]} itineraries
 * @param {Itinerary[]} continuations
 */
function append(itineraries, continuations) {
  const continuationsById = new Map(continuations.map(({ id, stretches }) => [id, stretches]));
  for (const itinerary of itineraries) {
    const continuation = continuationsById.get(itinerary.id);
    if (!continuation) continue;
    const boundaryMs = continuation[0].startMs;
    const before = itinerary.stretches.filter(({ startMs }) => startMs < boundaryMs);
    const last = before.at(-1);
    if (last) last.endMs = boundaryMs;
    if (last && isSameStay(last, continuation[0])) {
      continuation[0].startMs = last.startMs;
      before.pop();
    }
    itinerary.stretches = before.concat(continuation);
  }
}

/** @param {Stretch} first @param {Stretch} second */
function isSameStay({ activity: a }, { activity: b }) {
  const stays = a.state === "at_place" && b.state === "at_place";
  return stays && a.place === b.place && a.mode === b.mode && a.driverId === b.driverId;
}

/** @param {Itinerary} itinerary @param {number} timeMs */
export function stretchAt({ stretches }, timeMs) {
  return stretches.find((stretch) => stretch.endMs > timeMs) ?? stretches.at(-1);
}

/** @param {{npcId: string, name?: string, stretches?: any[]}} json @returns {Itinerary} */
function readItinerary({ npcId, name = npcId, stretches = [] }) {
  return {
    id: npcId,
    name,
    stretches: stretches.map((stretch) => ({
      startMs: Number(stretch.startMs ?? 0),
      endMs: Number(stretch.endMs ?? 0),
      activity: readActivity(stretch.activity),
      certainty: wordOf(stretch.certainty, "CERTAINTY_"),
      seatMarker: stretch.seatMarker ?? "",
    })),
  };
}
