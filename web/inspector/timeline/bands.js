// Turns an itinerary's stretches into the timeline's bands, in which a wanderer's hops and waits
// are one stay.

import { isHop } from "../util/format.js";

/** @import { Stretch } from "../forecast/requests.js" */
/** @typedef {Stretch & {stays: boolean}} Band */

/** @param {Stretch[]} stretches @returns {Band[]} */
export function bandsOf(stretches) {
  /** @type {Band[]} */
  const bands = [];
  for (const stretch of stretches) {
    const band = {
      ...stretch,
      stays: stretch.activity.walk.length === 0 || isHop(stretch.activity),
    };
    const last = bands.at(-1);
    if (last && continues(last, band)) last.endMs = band.endMs;
    else bands.push(band);
  }
  return bands;
}

/** @param {Band} first @param {Band} second */
function continues(first, second) {
  const [a, b] = [first.activity, second.activity];
  return (
    first.stays &&
    second.stays &&
    (a.mode === "wander" || a.mode === "follow") &&
    first.certainty === second.certainty &&
    /** @type {const} */ (["mode", "place", "leaderId", "untilMs", "driverId"]).every(
      (field) => a[field] === b[field],
    )
  );
}
