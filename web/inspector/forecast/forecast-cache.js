// Caches the forecasts that the page needs: the day's itinerary for each timeline row, and a
// snapshot of all NPCs at the previewed time. Fetches run one at a time, and each is chosen from
// the latest state.

import { ShardError } from "../../belfry.js";
import { dayOf } from "../util/game-time.js";
import { watchInterruptions } from "./interruptions.js";
import { fetchDay, fetchMoment, stretchAt } from "./requests.js";

/** @import { Activity } from "../../belfry.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Flags, Itinerary } from "./requests.js" */
/**
 * @typedef {{id: string, name: string, activity: Activity}} SnapshotNpc
 * @typedef {{timeMs: number, npcs: Map<string, SnapshotNpc>}} Snapshot
 */

// With up to this many NPCs everyone's day is fetched, and scrubbing asks for nothing more.
const SMALL_WORLD_NPCS = 200;
const RETRY_MS = 2000;
const MAX_REFETCH_BATCH = 1000;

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
  /**
   * @type {Set<string>} The ids whose itineraries are valid. Invalidation replaces the set, so its
   *   identity also serves as the cache's generation.
   */
  #validIds = new Set();
  /** @type {(Snapshot & {generation: Set<string>}) | null} */
  #snapshot = null;
  /** @type {Set<string>} NPCs interrupted by a talk or by control since their last forecast. */
  #interruptedIds = new Set();
  #fetching = false;
  #retryTimer = 0;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    store.on(["worldMap", "directorState", "roster", "jump"], () => this.#invalidate());
    store.on(["world"], () => this.#discardDay());
    store.on(["preview"], () => this.#onPreviewChange());
    store.on(["frame"], () => this.#updateDay());
    watchInterruptions(store, (ids) => {
      for (const id of ids) this.#interruptedIds.add(id);
      this.#refresh();
    });
  }

  /** Whether the snapshot is missing or stale for the current preview. */
  get stale() {
    const { preview } = this.#store;
    if (!preview) return false;
    return (
      this.#snapshot?.timeMs !== preview.timeMs || this.#snapshot.generation !== this.#validIds
    );
  }

  /**
   * The NPCs that the map shows: the forecast snapshot once there is one, or else the live state.
   * @returns {Snapshot}
   */
  snapshot() {
    const { view, preview } = this.#store;
    return (preview && this.#snapshot) || { timeMs: view.now(), npcs: view.npcs };
  }

  /** @param {string[]} ids */
  setVisibleRows(ids) {
    this.#rowIds = ids;
    this.#refresh();
  }

  #onPreviewChange() {
    const { preview } = this.#store;
    const flags = [...(preview?.flags ?? [])].map(([name, on]) => ({ name, on }));
    if (JSON.stringify(flags) !== JSON.stringify(this.#flags)) this.#validIds = new Set();
    this.#flags = flags;
    if (!preview) this.#snapshot = null;
    this.#updateDay();
    this.#refresh();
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
    this.#invalidate();
    this.#store.emit("forecast");
  }

  #invalidate() {
    this.#validIds = new Set();
    this.#refresh();
  }

  async #refresh() {
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      await null; // Lets other listeners to the same event update their requests first.
      for (let step; (step = this.#nextStep());) {
        await step();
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
    const { view, preview, upToDate } = this.#store;
    if (!upToDate) return null;
    if (this.#interruptedIds.size > 0) return () => this.#refetchInterrupted();
    const small = view.npcs.size <= SMALL_WORLD_NPCS;
    const wanted = small && preview ? [...view.npcs.keys()] : this.#rowIds;
    const missing = wanted.filter((id) => !this.#validIds.has(id) && view.npcs.has(id));
    if (missing.length > 0) return () => this.#fetchDay(missing);
    if (!preview || !this.stale) return null;
    if (!small) return () => this.#fetchSnapshot(preview.timeMs);
    const everyone = wanted.flatMap((id) => this.itineraries.get(id) ?? []);
    return () => this.#setSnapshot(preview.timeMs, everyone, this.#validIds);
  }

  // Invalidates the interrupted NPCs' rows, which are refetched if needed, and updates only those
  // NPCs in the snapshot.
  async #refetchInterrupted() {
    const { view } = this.#store;
    const batch = [...this.#interruptedIds].slice(0, MAX_REFETCH_BATCH);
    for (const id of batch) {
      this.#interruptedIds.delete(id);
      this.#validIds.delete(id);
    }
    const ids = batch.filter((id) => view.npcs.has(id));
    const snapshot = this.#snapshot;
    if (!snapshot || this.stale || snapshot.timeMs < view.now() || ids.length === 0) return;
    try {
      const refetched = await (view.npcs.size <= SMALL_WORLD_NPCS
        ? this.#fetchDay(ids)
        : fetchMoment(this.#store, snapshot.timeMs, this.#flags, ids));
      addToSnapshot(refetched, snapshot);
    } catch (error) {
      for (const id of ids) this.#interruptedIds.add(id);
      throw error;
    }
  }

  /** @param {string[]} npcIds */
  async #fetchDay(npcIds) {
    const { itineraries } = this;
    const validIds = this.#validIds;
    const days = await fetchDay(this.#store, this.day, this.#flags, npcIds);
    for (const itinerary of days) itineraries.set(itinerary.id, itinerary);
    for (const id of npcIds) validIds.add(id);
    return days;
  }

  /** @param {number} timeMs */
  async #fetchSnapshot(timeMs) {
    const generation = this.#validIds;
    const everyone = await fetchMoment(this.#store, timeMs, this.#flags);
    if (this.#store.preview) this.#setSnapshot(timeMs, everyone, generation);
  }

  /** @param {number} timeMs @param {Itinerary[]} everyone @param {Set<string>} generation */
  #setSnapshot(timeMs, everyone, generation) {
    this.#snapshot = { timeMs, npcs: new Map(), generation };
    addToSnapshot(everyone, this.#snapshot);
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
