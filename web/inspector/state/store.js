// The page's shared state and event bus: the latest data from the shard, and the user's selection
// and preview.

import { ShardError } from "../../belfry.js";
import { LATENCY_MS, startOfMinute, timeAfter } from "../util/game-time.js";
import { poll } from "../util/poll.js";
import { Population } from "./population.js";
import { Roster } from "./roster.js";
import { watchWays } from "./ways.js";
import { WorldMap } from "./world-map.js";

/** @import { Changes, Method, Point, Shard } from "../../belfry.js" */
/** @import { Way } from "./ways.js" */
/**
 * @typedef {{marker: string}} Place
 * @typedef {{mode: string, places?: Place[], anyOf?: Place[], room?: string,
 *   leaderId?: string}} Plan
 * @typedef {{kind: string, npcIds?: string[], npcCount?: number, reason: string}} Problem
 * @typedef {{id: string, npcIds: string[], plans: Plan[], startMs?: string, untilMs?: string,
 *   hurry?: boolean, problems?: Problem[]}} Order
 * @typedef {{circle?: {center?: Point, radiusMm: number}, box?: {min?: Point, max?: Point},
 *   npcs?: {ids: string[]}}} RaidArea
 * @typedef {{id: string, area: RaidArea, rally?: Place, untilMs?: string,
 *   problems?: Problem[]}} Raid
 * @typedef {{name: string, on?: boolean, isPublic?: boolean, scheduled?: boolean,
 *   overridden?: boolean}} Flag
 * @typedef {{flags: Flag[], orders: Order[], raids: Raid[]}} DirectorState
 * @typedef {object} Preview
 * @property {number} timeMs The time to show instead of the present.
 * @property {number} chosenMs The time that the user chose, which the clock may have passed since.
 * @property {Map<string, boolean>} flags The overrides.
 * @property {boolean} past Whether the user chose a time that had passed. Any other preview is
 *   postponed when the clock passes it, and so stays a forecast.
 * @property {boolean} present Whether the user chose the present.
 *
 * @typedef {{title: string, message: string}} StatusError
 * @typedef {"connection" | "reconnection" | "npcs" | "away" | "roster" | "jump" | "world"
 *   | "worldMap" | "directorState" | "problems" | "statusErrors" | "selection" | "preview"
 *   | "forecast" | "ways" | "level" | "actionError" | "frame"} StoreEvent "npcs" is emitted for a
 *   message of the watch, "away" when the NPCs that are away have been listed, "world" when the
 *   shard runs a different world after a reconnection, "problems" when nothing of `directorState`
 *   but its problems has changed, and "level" when there is more of a level to draw.
 */

const POLL_MS = 1000;

export class Store {
  worldMap = new WorldMap();
  roster = new Roster(new Map());
  /** @type {DirectorState} */
  directorState = { flags: [], orders: [], raids: [] };
  /** @type {Changes} The payload of the latest "npcs" event. */
  changes = {
    entered: [],
    changed: [],
    left: [],
    jumped: false,
    mapChanged: false,
    waysChanged: false,
    flags: [],
  };
  /** @type {Way[]} As they are at the time that is shown. */
  ways = [];
  /** @type {StatusError[]} The reload and save errors that the shard reports. */
  statusErrors = [];
  /** Why the user's last action failed, or empty. */
  actionError = "";
  selectedId = "";
  /** @type {Preview | null} */
  preview = null;

  #events = new EventTarget();
  #disconnected = false;
  /** A count of map changes, and its value when `worldMap` was requested. */
  #mapVersion = 0;
  #fetchedMapVersion = -1;
  #refresh = poll(() => this.#fetchPolledState(), POLL_MS);
  #population = new Population(this, (rosterChanged) => {
    if (rosterChanged) this.#updateRoster();
    this.emit("away");
  });

  /** @param {Shard} shard */
  constructor(shard) {
    this.shard = shard;
    this.view = shard.watch(
      { everything: {} },
      { onChange: (changes) => this.#onChanges(changes), onError: () => this.#onDisconnect() },
    );
    watchWays(this);
  }

  /** Everyone by id, those who are away included. */
  get npcs() {
    return this.#population.npcs;
  }

  /** Whether `worldMap` and the flags match the content that the shard now runs. */
  get upToDate() {
    return this.view.live && this.#fetchedMapVersion === this.#mapVersion;
  }

  /** @param {StoreEvent[]} events @param {() => void} listener */
  on(events, listener) {
    for (const event of events) this.#events.addEventListener(event, listener);
  }

  /** @param {StoreEvent} event */
  emit(event) {
    this.#events.dispatchEvent(new Event(event));
  }

  /** The game time that the map and the timeline show. */
  shownTime() {
    return this.preview?.timeMs ?? this.view.now();
  }

  /** The earliest game time that will not have passed when a request reaches the shard. */
  earliestFutureTime(latencyMs = LATENCY_MS) {
    const { rate = 0, paused = true } = this.view.clock ?? {};
    return timeAfter({ timeMs: this.view.now(), rate, paused }, latencyMs);
  }

  /** @param {string} id Empty to clear the selection. */
  select(id) {
    this.selectedId = id;
    this.emit("selection");
  }

  /**
   * Shows a forecast, or changes the one that is shown. Times are shown to the minute, so any time
   * in the clock's own minute means the present.
   * @param {Partial<Pick<Preview, "timeMs" | "flags" | "present">>} change
   */
  showPreview(change) {
    const before = this.preview;
    const nowMs = this.view.now();
    const wantedMs = change.timeMs ?? before?.timeMs ?? nowMs;
    const toPresent =
      change.present ||
      ((!before || change.timeMs !== undefined) &&
        startOfMinute(wantedMs) === startOfMinute(nowMs));
    const timeMs = toPresent ? this.earliestFutureTime() : wantedMs;
    const staysAhead = before?.past === false && timeMs >= before.timeMs;
    this.preview = {
      timeMs,
      chosenMs: timeMs,
      flags: change.flags ?? before?.flags ?? new Map(),
      past: timeMs < nowMs && !staysAhead,
      present: toPresent || (before?.present === true && timeMs === before.timeMs),
    };
    this.emit("preview");
  }

  /** Moves a forecast that the clock has passed to a later time. @param {number} timeMs */
  postponePreview(timeMs) {
    this.preview &&= { ...this.preview, timeMs };
    this.emit("preview");
  }

  showLive() {
    this.preview = null;
    this.emit("preview");
  }

  /**
   * Sends a command to the shard and returns whether it succeeded. A failure sets `actionError`.
   * @param {Method} method
   * @param {object} request
   */
  async sendCommand(method, request) {
    try {
      await this.command(method, request);
      return true;
    } catch (error) {
      if (!(error instanceof ShardError)) throw error;
      this.setActionError(error.message);
      return false;
    }
  }

  /** The same, but it returns the reply or throws. @param {Method} method @param {object} request */
  async command(method, request) {
    this.setActionError("");
    const reply = await this.shard.call(method, request);
    this.#refresh();
    return reply;
  }

  /** @param {string} message Empty to clear the error. */
  setActionError(message) {
    this.actionError = message;
    this.emit("actionError");
  }

  #onDisconnect() {
    this.#disconnected = true;
    this.emit("connection");
  }

  /** @param {Changes} changes */
  #onChanges(changes) {
    const { jumped, mapChanged } = (this.changes = changes);
    if (mapChanged) this.#mapVersion++;
    if (!this.upToDate || jumped) this.#refresh();
    if (this.#disconnected) {
      this.#disconnected = false;
      this.setActionError("");
      this.emit("reconnection");
    }
    if (this.#population.apply(changes) || mapChanged) this.#updateRoster();
    if (jumped) {
      this.preview &&= { ...this.preview, present: false };
      this.#revalidatePreview();
      this.emit("jump");
    }
    this.emit("connection");
    this.emit("npcs");
  }

  #updateRoster() {
    this.roster = this.#population.makeRoster();
    this.emit("roster");
    if (this.selectedId && !this.roster.has(this.selectedId)) this.select("");
  }

  // These are polled, not streamed, because a browser allows few connections per host.
  async #fetchPolledState() {
    if (!this.view.live) return;
    const version = this.#mapVersion;
    const worldMap = this.upToDate ? this.worldMap : await WorldMap.fetch(this.shard);
    const [flags, orders, raids] = await Promise.all([
      this.shard.list("DirectorService/ListFlags", "flags"),
      this.shard.list("DirectorService/ListOrders", "orders"),
      this.shard.list("DirectorService/ListRaids", "raids"),
    ]);
    this.#fetchedMapVersion = version;
    this.#setWorldMap(worldMap);
    this.#setDirectorState({ flags, orders, raids });

    const {
      reloadError,
      saveError,
      npcCount = 0,
    } = await this.shard.call("AdminService/GetStatus");
    this.#population.checkCount(npcCount);
    const statusErrors = [
      { title: "The last reload failed", message: reloadError },
      { title: "The shard cannot save", message: saveError },
    ].filter(({ message }) => message);
    if (JSON.stringify(statusErrors) === JSON.stringify(this.statusErrors)) return;
    this.statusErrors = statusErrors;
    this.emit("statusErrors");
  }

  /** @param {WorldMap} worldMap */
  #setWorldMap(worldMap) {
    const before = this.worldMap;
    if (worldMap === before) return;
    this.worldMap = worldMap;
    if (before.worldId && before.worldId !== worldMap.worldId) {
      this.showLive();
      this.select("");
      this.emit("world");
    }
    this.emit("worldMap");
  }

  /** @param {DirectorState} directorState */
  #setDirectorState(directorState) {
    if (JSON.stringify(directorState) === JSON.stringify(this.directorState)) return;
    const same = withoutProblems(directorState) === withoutProblems(this.directorState);
    this.directorState = directorState;
    if (same) return this.emit("problems");
    this.#revalidatePreview();
    this.emit("directorState");
  }

  // An overridden flag may no longer exist, and the previewed time may no longer be in the past.
  #revalidatePreview() {
    if (!this.preview) return;
    const names = new Set(this.directorState.flags.map(({ name }) => name));
    const kept = [...this.preview.flags].filter(([name]) => names.has(name));
    this.showPreview({ flags: new Map(kept) });
  }
}

/** @param {DirectorState} state */
function withoutProblems(state) {
  return JSON.stringify(state, (key, value) => (key === "problems" ? undefined : value));
}
