// Caches the forecasts that the page needs: the day's itinerary for each timeline row, and a
// snapshot of all NPCs at the previewed time. Fetches run one at a time, and each is chosen from
// the latest state.

import { ShardError } from "../../belfry.js";
import { DAY_MS, dayOf, LATENCY_MS } from "../util/game-time.js";
import { watchInterruptions } from "./interruptions.js";
import { fetchDay, fetchMoment, stretchAt } from "./requests.js";

/** @import { Activity } from "../../belfry.js" */
/** @import { Preview, Store } from "../state/store.js" */
/** @import { Flags, Itinerary } from "./requests.js" */
/**
 * @typedef {{id: string, name: string, activity: Activity}} SnapshotNpc
 * @typedef {{timeMs: number, npcs: Map<string, SnapshotNpc>}} Snapshot
 * @typedef {{chosenMs: number, generation: number, validIds: Set<string>}} SnapshotInputs
 */

// With up to this many NPCs everyone's day is fetched, and scrubbing asks for nothing more.
const SMALL_WORLD_NPCS = 200;
// Among the valid ids, it says that nobody is missing from the itineraries. No NPC has this id.
const EVERYONE = "";
const RETRY_MS = 2000;
const MAX_REFETCH_BATCH = 1000;
// On a running clock, overridden flags are applied anew after this long, or after twice as long as
// the last snapshot took.
const RENEWAL_MS = 1000;
// The assumed cost of a snapshot until one of that day has been timed.
const SNAPSHOT_MS_PER_NPC = 0.2;

export class ForecastCache {
  day = 0;
  /** @type {Map<string, Itinerary>} For `day`, by NPC id. A stale entry stays until replaced. */
  itineraries = new Map();
  /** Why the last forecast failed. */
  error = "";

  #store;
  /** @type {string[]} */
  #rowIds = [];
  /** @type {Flags} */
  #flags = [];
  /** The game time as of which `#flags` are forecast to be set. */
  #flagsSetAtMs = 0;
  /** @type {Set<string>} The ids whose itineraries are valid. Invalidation replaces the set. */
  #validIds = new Set();
  /** Counts the invalidations, except those that only the passing of time caused. */
  #generation = 0;
  /** @type {(Snapshot & SnapshotInputs) | null} */
  #snapshot = null;
  /** In real time: when work on the next snapshot began, and when the last was set. */
  #beganAt = 0;
  #snapshotAt = 0;
  /** @type {number | null} */
  #snapshotTookMs = null;
  /** Whether the next snapshot should be of a later moment, since the clock is catching up. */
  #postponing = false;
  /** @type {Set<string>} NPCs interrupted by a talk or by control since their last forecast. */
  #interruptedIds = new Set();
  #fetching = false;
  #cancellation = new AbortController();
  #retryTimer = 0;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    store.on(["worldMap", "directorState", "roster", "jump"], () => this.#invalidate());
    store.on(["world"], () => this.#discardDay());
    store.on(["preview"], () => this.#onPreviewChange());
    store.on(["frame"], () => {
      this.#updateDay();
      this.#renewPreview();
    });
    watchInterruptions(store, (ids) => {
      // An NPC that is held up may leave its seat to another, and holds up any who follow it.
      const dependants = [...this.itineraries.values()].filter(({ stretches }) =>
        stretches.some(
          ({ certainty, activity }) => certainty === "seat_contested" || activity.leaderId,
        ),
      );
      for (const id of [...ids, ...dependants.map(({ id }) => id)]) this.#interruptedIds.add(id);
      this.#refresh();
    });
  }

  /** Whether the snapshot is missing or stale for the preview. One being renewed is not stale. */
  get stale() {
    const { preview } = this.#store;
    if (!preview) return false;
    return (
      this.#snapshot?.chosenMs !== preview.chosenMs ||
      this.#snapshot.generation !== this.#generation
    );
  }

  /**
   * The NPCs that the map shows: the forecast snapshot once there is one, or else the live state.
   * @returns {Snapshot}
   */
  snapshot() {
    const { view, npcs, preview } = this.#store;
    return (preview && this.#snapshot) || { timeMs: view.now(), npcs };
  }

  /** @param {string[]} ids */
  setVisibleRows(ids) {
    this.#rowIds = ids;
    this.#refresh();
  }

  #onPreviewChange() {
    const { preview } = this.#store;
    const flags = [...(preview?.flags ?? [])].map(([name, on]) => ({ name, on }));
    if (JSON.stringify(flags) !== JSON.stringify(this.#flags)) this.#invalidate();
    this.#flags = flags;
    if (!preview) this.#snapshot = null;
    // What was fetched as the future may have become the past since.
    for (const { id, futureFromMs } of preview?.past ? this.itineraries.values() : []) {
      if (futureFromMs <= this.#store.shownTime()) this.#validIds.delete(id);
    }
    // A distant day of a large world takes long, and would hold up what is wanted now.
    if (!preview || dayOf(preview.timeMs) !== this.day) {
      this.#cancellation.abort();
      this.#cancellation = new AbortController();
    }
    this.#updateDay();
    this.#refresh();
  }

  // Keeps a forecast ahead of a running clock, and its flags as if they were set at present.
  #renewPreview() {
    const { preview, view } = this.#store;
    if (!preview || preview.past || this.#fetching || this.error) return;
    if (!this.#snapshotMatches(preview)) return;
    if (this.#momentFor(preview) !== preview.timeMs) {
      this.#postponing = true;
      this.#refresh();
    }
    const restMs = Math.max(RENEWAL_MS, 2 * this.#snapshotCostMs);
    if (performance.now() < this.#snapshotAt + restMs) return;
    if (this.#flags.length > 0 && this.#flagsSetAtMs !== view.now()) this.#refetch();
  }

  /** How long a snapshot is expected to take, in real time. */
  get #snapshotCostMs() {
    return this.#snapshotTookMs ?? this.#store.npcs.size * SNAPSHOT_MS_PER_NPC;
  }

  /**
   * The preview's time, unless the clock would pass that before a snapshot and its successor could
   * be fetched. Then it is a time far enough ahead to leave a pause between the two.
   * @param {Preview} preview
   */
  #momentFor({ timeMs, past }) {
    const costMs = this.#snapshotCostMs;
    if (past || timeMs >= this.#store.earliestFutureTime(2 * costMs)) return timeMs;
    return this.#store.earliestFutureTime(LATENCY_MS + 4 * costMs);
  }

  /** @param {Preview} preview */
  #snapshotMatches({ timeMs }) {
    const snapshot = this.#snapshot;
    return !this.stale && snapshot?.timeMs === timeMs && snapshot.validIds === this.#validIds;
  }

  #updateDay() {
    const day = dayOf(this.#store.shownTime());
    if (day === this.day) return;
    this.day = day;
    this.#discardDay();
  }

  #discardDay() {
    this.error = "";
    this.itineraries = new Map();
    this.#snapshotTookMs = null;
    this.#invalidate();
    this.#store.emit("forecast");
  }

  #invalidate() {
    this.#generation++;
    this.#refetch();
  }

  #refetch() {
    this.#validIds = new Set();
    this.#flagsSetAtMs = this.#store.view.now();
    this.#refresh();
  }

  async #refresh() {
    if (this.#fetching) return;
    this.#fetching = true;
    this.#beganAt = performance.now();
    try {
      await null; // Lets other listeners to the same event update their requests first.
      for (let step; (step = this.#nextStep());) {
        const { signal } = this.#cancellation;
        try {
          await step();
        } catch (error) {
          if (!signal.aborted) throw error;
        }
        this.error = "";
        this.#store.emit("forecast");
      }
    } catch (error) {
      if (!(error instanceof ShardError)) throw error;
      this.error = error.message;
      this.#store.emit("forecast");
      clearTimeout(this.#retryTimer);
      this.#retryTimer = setTimeout(() => this.#refresh(), RETRY_MS);
    } finally {
      this.#fetching = false;
    }
  }

  #nextStep() {
    const { npcs, preview, upToDate } = this.#store;
    if (!upToDate) return null;
    const small = npcs.size <= SMALL_WORLD_NPCS;
    if (small && preview && !this.#validIds.has(EVERYONE)) return () => this.#fetchDay();
    const wanted = small && preview ? [...npcs.keys()] : this.#rowIds;
    const missing = wanted.filter((id) => !this.#validIds.has(id) && npcs.has(id));
    if (missing.length > 0) return () => this.#fetchDay(missing);
    if (preview && (this.#postponing || !this.#snapshotMatches(preview))) {
      return () => (small ? this.#deriveSnapshot(preview) : this.#fetchSnapshot(preview));
    }
    return this.#interruptedIds.size > 0 ? () => this.#refetchInterrupted() : null;
  }

  get #fetchOptions() {
    return { flags: this.#flags, signal: this.#cancellation.signal };
  }

  // Invalidates the interrupted NPCs' rows, which are refetched if needed, and updates only those
  // NPCs in the snapshot.
  async #refetchInterrupted() {
    const { npcs } = this.#store;
    const batch = [...this.#interruptedIds].slice(0, MAX_REFETCH_BATCH);
    for (const id of batch) {
      this.#interruptedIds.delete(id);
      this.#validIds.delete(id);
    }
    const ids = batch.filter((id) => npcs.has(id));
    const snapshot = this.#snapshot;
    if (!snapshot || this.#store.preview?.past || ids.length === 0) return;
    try {
      const moment = { timeMs: snapshot.timeMs, past: false };
      const { timeMs, itineraries } = await fetchMoment(
        this.#store,
        moment,
        ids,
        this.#fetchOptions,
      );
      if (timeMs === snapshot.timeMs) addToSnapshot(itineraries, snapshot);
    } catch (error) {
      for (const id of ids) this.#interruptedIds.add(id);
      throw error;
    }
  }

  /** @param {string[]} [npcIds] By default everyone, with those who are removed and come back. */
  async #fetchDay(npcIds) {
    const { itineraries } = this;
    const validIds = this.#validIds;
    const days = await fetchDay(this.#store, this.day, npcIds, this.#fetchOptions);
    if (!npcIds) itineraries.clear();
    for (const itinerary of days) itineraries.set(itinerary.id, itinerary);
    for (const id of npcIds ?? [EVERYONE, ...itineraries.keys()]) validIds.add(id);
  }

  /** Reads the snapshot off everyone's day. @param {Preview} preview */
  #deriveSnapshot(preview) {
    if (this.#postponing) {
      this.#postponing = false;
      return this.#store.postponePreview(this.#momentFor(preview));
    }
    const everyone = [...this.itineraries.values()];
    const futureFromMs = Math.max(...everyone.map((itinerary) => itinerary.futureFromMs));
    if (preview.past || preview.timeMs >= futureFromMs) {
      return this.#setSnapshot(preview.timeMs, everyone, this.#inputsOf(preview));
    }
    const earliestMs = Math.min(futureFromMs, (this.day + 1) * DAY_MS);
    this.#store.postponePreview(Math.max(earliestMs, this.#store.earliestFutureTime()));
  }

  /**
   * The preview moves to a later moment only when that moment's snapshot has arrived, so that the
   * page shows one time throughout.
   * @param {Preview} preview
   */
  async #fetchSnapshot(preview) {
    this.#postponing = false;
    const inputs = this.#inputsOf(preview);
    const { timeMs, itineraries } = await fetchMoment(
      this.#store,
      { timeMs: this.#momentFor(preview), past: preview.past },
      undefined,
      this.#fetchOptions,
    );
    if (!this.#store.preview) return;
    this.#setSnapshot(timeMs, itineraries, inputs);
    if (this.#store.preview === preview && timeMs !== preview.timeMs)
      this.#store.postponePreview(timeMs);
  }

  /** @param {Preview} preview @returns {SnapshotInputs} */
  #inputsOf({ chosenMs }) {
    return { chosenMs, generation: this.#generation, validIds: this.#validIds };
  }

  /** @param {number} timeMs @param {Itinerary[]} everyone @param {SnapshotInputs} inputs */
  #setSnapshot(timeMs, everyone, inputs) {
    this.#snapshot = { timeMs, npcs: new Map(), ...inputs };
    addToSnapshot(everyone, this.#snapshot);
    this.#snapshotTookMs = performance.now() - this.#beganAt;
    this.#beganAt = this.#snapshotAt = performance.now();
  }
}

/** @param {Itinerary[]} itineraries @param {Snapshot} snapshot */
function addToSnapshot(itineraries, { timeMs, npcs }) {
  for (const itinerary of itineraries) {
    const { id, name } = itinerary;
    const activity = stretchAt(itinerary, timeMs)?.activity;
    if (activity) npcs.set(id, { id, name, activity });
  }
}
