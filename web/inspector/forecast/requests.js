// Fetches forecasts with AdminService/Preview. The future is simulated from the present, as by
// `belfry forecast`. The past is the timetable alone, simulated from a jump.

import { readActivity, readClock, ShardError, wordOf } from "../../belfry.js";
import { DAY_MS, HOUR_MS, LATENCY_MS, timeAfter } from "../util/game-time.js";

/** @import { Activity, Clock, Shard } from "../../belfry.js" */
/** @import { Preview, Store } from "../state/store.js" */
/**
 * @typedef {{startMs: number, endMs: number, activity: Activity, certainty: string,
 *   seatMarker: string}} Stretch
 * @typedef {{id: string, name: string, stretches: Stretch[], futureFromMs: number}} Itinerary
 *   Before `futureFromMs`, which may be Infinity, it is the timetable alone.
 * @typedef {{npcIds?: string[], fromMs?: number, untilMs: number, jump?: boolean}} Span
 * @typedef {{name: string, on: boolean}[]} Flags
 * @typedef {{flags: Flags, signal: AbortSignal}} FetchOptions
 */

// The shard simulates this far from the present, and reaches any later time only by a jump.
const MAX_AHEAD_MS = 1000 * DAY_MS;
// No NPC is mid-walk right after a jump, so a moment is simulated from a jump to this long before.
const WARM_UP_MS = 2 * HOUR_MS;

/** The shard's clock had already passed the start of a span that was to be simulated from now. */
class SpanPassedError extends Error {
  /** @param {Clock} clock */
  constructor(clock) {
    super();
    this.clock = clock;
  }
}

/**
 * Fetches one day's itineraries.
 * @param {Store} store @param {number} day @param {string[] | undefined} npcIds Undefined for all NPCs.
 * @param {FetchOptions} options
 */
export async function fetchDay({ shard, view }, day, npcIds, options) {
  const [fromMs, untilMs] = [day * DAY_MS, (day + 1) * DAY_MS];
  if (fromMs > view.now()) {
    const jump = fromMs > view.now() + MAX_AHEAD_MS;
    try {
      return await fetchItineraries(shard, { npcIds, fromMs, untilMs, jump }, options);
    } catch (error) {
      if (!(error instanceof SpanPassedError)) throw error;
    }
  }
  const rest = untilMs > view.now() ? await fetchUntil(shard, { npcIds, untilMs }, options) : [];
  const presentMs =
    rest.length > 0 ? Math.max(fromMs, ...rest.map(({ futureFromMs }) => futureFromMs)) : untilMs;
  const past = { npcIds, fromMs, untilMs: presentMs, jump: true };
  const days = await fetchItineraries(shard, past, { ...options, timetableOnly: true });
  append(days, rest);
  const pastIds = new Set(days.map(({ id }) => id));
  return days.concat(rest.filter(({ id }) => !pastIds.has(id)));
}

/**
 * Fetches itineraries from the present, or none if the shard's clock has passed the span's end.
 * @param {Shard} shard @param {Span} span @param {FetchOptions} options
 */
async function fetchUntil(shard, span, options) {
  try {
    return await fetchItineraries(shard, span, options);
  } catch (error) {
    if (error instanceof ShardError && error.metadata.field === "until_ms") return [];
    throw error;
  }
}

/**
 * Fetches itineraries that end at a preview's moment. If that was to come but the shard's clock has
 * passed it, they end at a moment just after the present instead.
 * @param {Store} store @param {Pick<Preview, "timeMs" | "past">} preview
 * @param {string[] | undefined} npcIds Undefined for all NPCs.
 * @param {FetchOptions} options
 */
export async function fetchMoment({ shard, view }, { timeMs, past }, npcIds, options) {
  const jump = past || timeMs > view.now() + MAX_AHEAD_MS;
  for (let leadMs = 2 * LATENCY_MS; ; leadMs *= 2) {
    const span = { npcIds, fromMs: jump ? timeMs - WARM_UP_MS : timeMs, untilMs: timeMs, jump };
    try {
      const itineraries = await fetchItineraries(shard, span, { ...options, timetableOnly: past });
      return { timeMs, itineraries };
    } catch (error) {
      if (!(error instanceof SpanPassedError)) throw error;
      timeMs = timeAfter(error.clock, leadMs);
    }
  }
}

/**
 * Fetches complete itineraries for some or all NPCs, following page tokens and continuing replies
 * that end early.
 * @param {Shard} shard
 * @param {Span} span
 * @param {FetchOptions & {timetableOnly?: boolean}} options
 * @returns {Promise<Itinerary[]>}
 */
async function fetchItineraries(shard, span, options) {
  const { flags, timetableOnly = false, signal } = options;
  const pages = [];
  let pageToken = "";
  do {
    const request = { forecast: { ...span, pageToken }, flags, timetableOnly };
    const { forecast } = await shard.call("AdminService/Preview", request, { signal });
    const clock = readClock(forecast.clock);
    if (!span.jump && clock.timeMs > (span.fromMs ?? Infinity)) throw new SpanPassedError(clock);
    const [fromMs, reachedMs] = [Number(forecast.fromMs ?? 0), Number(forecast.untilMs ?? 0)];
    /** @type {Itinerary[]} */
    const page = (forecast.itineraries ?? []).map((/** @type {any} */ json) =>
      readItinerary(json, timetableOnly ? Infinity : fromMs),
    );
    if (page.length > 0 && fromMs < reachedMs && reachedMs < span.untilMs) {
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
  const continuationsById = new Map(continuations.map((each) => [each.id, each]));
  for (const itinerary of itineraries) {
    const next = continuationsById.get(itinerary.id);
    if (!next) continue;
    itinerary.futureFromMs = Math.min(itinerary.futureFromMs, next.futureFromMs);
    const continuation = next.stretches;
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

/** Undefined before a removed NPC comes back. @param {Itinerary} itinerary @param {number} timeMs */
export function stretchAt({ stretches }, timeMs) {
  if (timeMs < stretches[0]?.startMs) return undefined;
  return stretches.find((stretch) => stretch.endMs > timeMs) ?? stretches.at(-1);
}

/**
 * @param {{npcId: string, name?: string, stretches?: any[]}} json @param {number} futureFromMs
 * @returns {Itinerary}
 */
function readItinerary({ npcId, name = npcId, stretches = [] }, futureFromMs) {
  return {
    id: npcId,
    name,
    futureFromMs,
    stretches: stretches.map((stretch) => ({
      startMs: Number(stretch.startMs ?? 0),
      endMs: Number(stretch.endMs ?? 0),
      activity: readActivity(stretch.activity),
      certainty: wordOf(stretch.certainty, "CERTAINTY_"),
      seatMarker: stretch.seatMarker ?? "",
    })),
  };
}
