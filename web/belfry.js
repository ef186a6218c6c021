// A client of a Belfry shard, for browsers and Node. It needs nothing else, so copy it as it is.
// Requests and replies are the proto3 JSON of proto/belfry/v1. See docs/web-client.md.

/**
 * @typedef {{xMm: number, yMm: number, zMm: number, space: string}} Point
 * @typedef {{timeMs: number, position: Point}} Waypoint
 * @typedef {{timeMs: number, rate: number, paused: boolean, following: boolean,
 *   generation: number}} Clock
 * @typedef {{seasons: string[], daysPerSeason: number, weekdays: string[]}} Calendar
 * @typedef {{circle: {center: Partial<Point>, radiusMm: number}}
 *   | {box: {min: Partial<Point>, max: Partial<Point>}}
 *   | {npcs: {ids: string[]}} | {everything: {}}} Area
 * @typedef {`${"World" | "Director" | "Admin"}Service/${string}`} Method
 * @typedef {(refusal: ShardError) => string | Promise<string>} FetchToken
 *
 * @typedef {object} Activity As in npc.proto, with defaults filled in and enumerations as words.
 * @property {"at_place" | "walking" | "hurrying" | "talking"} state
 * @property {"timetable" | "order" | "raid" | "game"} driver
 * @property {string} driverId
 * @property {string} mode
 * @property {string} place
 * @property {string} to
 * @property {Point} position As last told. Use `positionAt`.
 * @property {number} facingDeg As last told. Use `facingAt`.
 * @property {Waypoint[]} walk Empty unless it walks or hurries.
 * @property {"hold" | "none" | "serve"} talk
 * @property {string} planDataJson
 * @property {string[]} animations
 * @property {string[]} topics
 * @property {string[]} animals
 * @property {string[]} partners
 * @property {number} [seat]
 * @property {string} room
 * @property {string} demeanour
 *
 * @typedef {{idle: string[], topics: string[], defends: boolean, dataJson: string}} Habits
 * @typedef {{id: string, name: string, dataJson: string, activity: Activity, habits: Habits}} Npc
 *
 * @typedef {object} Changes
 * @property {Npc[]} entered
 * @property {Npc[]} changed After a reconnection, all who are still in view.
 * @property {Npc[]} left
 * @property {boolean} jumped Snap to the new positions instead of blending.
 * @property {boolean} mapChanged GetMap and ListRooms may now give other answers.
 *
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal]
 * @property {number} [retryMs] For how long to try again while the shard is unavailable.
 * @property {number} [timeoutMs] How long one try may take.
 *
 * @typedef {object} WatchOptions
 * @property {(changes: Changes) => void} [onChange] Called once the view holds these changes.
 * @property {(error: ShardError) => void} [onError] The shard was lost, or refused an area.
 * @property {number} [stallMs] The silence that counts as a loss. A shard speaks every 15 s.
 */

const DAY_MS = 86_400_000;
const RETRY_PAUSE_MS = 250;
const REOPEN_PAUSE_MS = 500;
const MOVE_PAUSE_MS = 100;
const LONGEST_RENEWAL_GAP_MS = 1000;
const ENVELOPE_HEAD = 5;
const END_OF_STREAM = 2;
const UNREACHABLE = "the shard cannot be reached";
const TAKES_REQUEST_ID = new Set(
  `SetClock SetFlags SetAnimals GiveOrder CancelOrder StartRaid EndRaid SpawnNpcs RemoveNpcs
   ReportInteraction Reload BeginTalk TakeControl BreakTalks`.split(/\s+/),
);

/** A refusal, or a failure to reach the shard, which has the code "unavailable" and no reason. */
export class ShardError extends Error {
  name = "ShardError";

  /**
   * @param {{code?: string, message?: string, details?: any[]}} error As Connect writes it.
   * @param {{cause?: unknown}} [options]
   */
  constructor({ code = "unknown", message = code, details = [] }, options) {
    super(message, options);
    const info = details.find((detail) => detail.type === "google.rpc.ErrorInfo")?.debug;
    /** Such as "not_found". */
    this.code = code;
    /** @type {string} Such as "UNKNOWN_NPC", or empty. */
    this.reason = info?.reason ?? "";
    /** @type {Record<string, string>} */
    this.metadata = info?.metadata ?? {};
    this.details = details;
  }
}

export class Shard {
  #url;
  #headers;
  #retryMs;
  #token;

  /**
   * @param {string} url Of the shard's HTTP port, such as "http://localhost:7421".
   * @param {object} [options]
   * @param {() => HeadersInit | Promise<HeadersInit>} [options.headers] Asked for each request.
   * @param {number} [options.retryMs] See CallOptions.
   * @param {string} [options.token] The access token to begin with, for a shard that has keys.
   * @param {FetchToken} [options.fetchToken] Asked for another when the shard refuses one, or none.
   */
  constructor(url, { headers = () => ({}), retryMs = 5000, token = "", fetchToken } = {}) {
    this.#token = new AccessToken(token, fetchToken);
    this.#url = url.replace(/\/+$/, "");
    this.#headers = headers;
    this.#retryMs = retryMs;
  }

  /**
   * Makes a call. One that takes a request id is given one, so a retry changes nothing twice.
   * @template [Reply=any]
   * @param {Method} method
   * @param {object} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<Reply>}
   */
  async call(method, request = {}, { signal, retryMs = this.#retryMs, timeoutMs = 30_000 } = {}) {
    const id = TAKES_REQUEST_ID.has(method.split("/")[1]) ? { requestId: newRequestId() } : {};
    const body = JSON.stringify({ ...id, ...request });
    const giveUpAt = performance.now() + retryMs;
    for (let mayRenew = true; ;) {
      const attempt = new Attempt(signal, timeoutMs);
      let token = "";
      try {
        token = await attempt.waitFor(this.#token.latest(attempt.signal));
        const response = await this.#post(method, "application/json", body, token, attempt);
        return await attempt.waitFor(response.json());
      } catch (error) {
        if (!(error instanceof ShardError)) throw error;
        if (mayRenew && this.#token.renewIfRefused(token, error)) {
          mayRenew = false;
          continue;
        }
        const mayPass = error.code === "unavailable" || error.reason === "TOO_MANY_CALLS";
        if (!mayPass || performance.now() + RETRY_PAUSE_MS > giveUpAt) throw error;
      } finally {
        attempt.close();
      }
      await pause(RETRY_PAUSE_MS);
    }
  }

  /**
   * Gives each reply of a call that comes in pages.
   * @template [Reply=any]
   * @param {Method} method
   * @param {object} [request]
   * @param {CallOptions} [options]
   * @returns {AsyncGenerator<Reply>}
   */
  async *pages(method, request = {}, options = {}) {
    let pageToken = "";
    do {
      const page = await this.call(method, { ...request, pageToken }, options);
      pageToken = page.nextPageToken;
      yield page;
    } while (pageToken);
  }

  /**
   * Gives one list, such as the "flags" of ListFlags, from all the pages of a call.
   * @template [Item=any]
   * @param {Method} method
   * @param {string} field
   * @param {object} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<Item[]>}
   */
  async list(method, field, request = {}, options = {}) {
    const items = [];
    for await (const page of this.pages(method, request, options)) items.push(page[field] ?? []);
    return items.flat();
  }

  /**
   * Gives each message of a stream, and throws the error that ends it. Leaving the loop cancels it.
   * @template [Message=any]
   * @param {Method} method
   * @param {object} [request]
   * @param {{signal?: AbortSignal, stallMs?: number}} [options]
   * @returns {AsyncGenerator<Message>}
   */
  async *stream(method, request = {}, { signal, stallMs = 20_000 } = {}) {
    const attempt = new Attempt(signal, stallMs);
    let token = "";
    try {
      token = await attempt.waitFor(this.#token.latest(attempt.signal));
      const type = "application/connect+json";
      const response = await this.#post(method, type, envelop(request), token, attempt);
      const reader = /** @type {ReadableStream<Uint8Array>} */ (response.body).getReader();
      const envelopes = new Envelopes();
      for (;;) {
        const { value } = await attempt.waitFor(reader.read());
        if (!value) throw new ShardError({ code: "unavailable", message: "the stream was cut" });
        for (const { flags, message } of envelopes.take(value)) {
          if (flags & END_OF_STREAM && message.error) throw new ShardError(message.error);
          if (flags & END_OF_STREAM) return;
          yield message;
        }
      }
    } catch (error) {
      if (error instanceof ShardError) this.#token.renewIfRefused(token, error);
      throw error;
    } finally {
      attempt.close();
    }
  }

  /**
   * Keeps the NPCs of an area up to date until the view is closed.
   * @param {Area} area
   * @param {WatchOptions} [options]
   */
  watch(area, options = {}) {
    return new View(this, area, options);
  }

  /**
   * Stops an NPC for a talk, which renews itself until it ends.
   * @param {{npcId: string, playerId: string, playerPosition: Partial<Point>}} request
   */
  async talk(request) {
    const { talk } = await this.call("WorldService/BeginTalk", JSON.parse(roundedJson(request)));
    return new Talk(this, talk);
  }

  /**
   * @param {Method} method @param {string} type @param {BodyInit} body @param {string} token
   * @param {Attempt} attempt
   */
  async #post(method, type, body, token, attempt) {
    const headers = new Headers(await this.#headers());
    if (token) headers.set("authorization", `Bearer ${token}`);
    headers.set("content-type", type);
    headers.set("connect-protocol-version", "1");
    const request = { method: "POST", headers, body, signal: attempt.signal };
    const url = `${this.#url}/belfry.v1.${method}`;
    const response = await attempt.waitFor(fetch(url, request), whyUnreachable(url));
    if (response.ok) return response;
    // What a proxy says in the shard's place need not be JSON.
    const error = await attempt.waitFor(response.json().catch(() => null));
    const code = [429, 502, 503, 504].includes(response.status) ? "unavailable" : "unknown";
    throw new ShardError({ code, message: `HTTP status ${response.status}`, ...error });
  }
}

/** The NPCs of an area, and the clock to draw them by. It reconnects by itself. */
export class View {
  /** @type {Map<string, Npc>} By id. They stay while the shard is lost. */
  npcs = new Map();
  live = false;
  /** @type {ShardError | null} Why it is not live, or why its last move was refused. */
  error = null;

  #shard;
  #options;
  /** @type {Area} */
  #area;
  /** The area that was last asked for. */
  #askedJson;
  /** @type {Area | null} */
  #nextArea = null;
  #watchId = "";
  #sequence = 0;
  #moving = false;
  #clock = new SmoothClock();
  #closing = new AbortController();

  /** @param {Shard} shard @param {Area} area @param {WatchOptions} options */
  constructor(shard, area, options) {
    this.#shard = shard;
    this.#askedJson = roundedJson(area);
    this.#area = JSON.parse(this.#askedJson);
    this.#options = options;
    this.#keepWatching();
  }

  /** As the shard last told it, or null before it has. */
  get clock() {
    return this.#clock.reading;
  }

  /** The game time to draw. It runs smoothly, and stops two seconds after the shard is lost. */
  now() {
    return this.#clock.timeAt(performance.now());
  }

  /** Watches another area. Cheap enough for every frame. @param {Area} area */
  move(area) {
    const json = roundedJson(area);
    if (json === this.#askedJson) return;
    this.#askedJson = json;
    this.#nextArea = JSON.parse(json);
    this.#sendMoves();
  }

  close() {
    this.live = false;
    this.#closing.abort();
  }

  async #keepWatching() {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      const error = await this.#follow().catch((error) => error);
      this.#watchId = "";
      if (signal.aborted) return;
      const hasRunOut = this.live && error.reason === "ACCESS_TOKEN_EXPIRED";
      this.live = false;
      this.#clock.lose(performance.now());
      this.#fail(error);
      if (hasRunOut) continue;
      do await pause(REOPEN_PAUSE_MS);
      while (error.code === "invalid_argument" && !this.#nextArea && !signal.aborted);
    }
  }

  // A snapshot or a jump may take several messages, and is held back until it is whole.
  async #follow() {
    const area = (this.#area = this.#nextArea ?? this.#area);
    this.#nextArea = null;
    const known = [...this.npcs.keys()];
    const heldNpcIds = "circle" in area || "box" in area ? known.slice(0, 10_000) : [];
    const options = { signal: this.#closing.signal, stallMs: this.#options.stallMs };

    /** @type {Map<number, Npc>} */
    const handles = new Map();
    /** @type {Map<string, Npc | null>} Those known are gone, unless the snapshot has them. */
    const updates = new Map(known.map((id) => [id, null]));
    let reading = null;
    let mapChanged = this.clock !== null;
    let whole = false;
    const messages = this.#shard.stream("WorldService/Watch", { area, heldNpcIds }, options);
    for await (const message of messages) {
      if (message.watchId) this.#watchId = message.watchId;
      if (message.clock) reading = { clock: readClock(message.clock), at: performance.now() };
      this.#sendMoves();
      gatherUpdates(message, handles, updates);
      mapChanged ||= Boolean(message.mapChanged);
      whole = message.synced || (whole && !message.jumped);
      if (!whole) continue;

      const jumped = reading ? this.#clock.take(reading.clock, reading.at, !this.live) : false;
      this.#deliver(updates, { entered: [], changed: [], left: [], jumped, mapChanged });
      updates.clear();
      reading = null;
      mapChanged = false;
    }
    return new ShardError({ code: "unavailable", message: "the shard ended the watch" });
  }

  /** @param {Map<string, Npc | null>} updates @param {Changes} changes */
  #deliver(updates, changes) {
    for (const [id, npc] of updates) {
      const before = this.npcs.get(id);
      if (npc) {
        this.npcs.set(id, npc);
        (before ? changes.changed : changes.entered).push(npc);
      } else if (before) {
        this.npcs.delete(id);
        changes.left.push(before);
      }
    }
    if (!this.live) this.error = null;
    this.live = true;
    // Apart from the stream, so that a mistake in the game's code is not taken for a lost shard.
    queueMicrotask(() => this.#options.onChange?.(changes));
  }

  /** @param {ShardError} error */
  #fail(error) {
    this.error = error;
    queueMicrotask(() => this.#options.onError?.(error));
  }

  // One at a time and a few a second, each with the latest area.
  async #sendMoves() {
    if (this.#moving) return;
    this.#moving = true;
    while (this.#nextArea && this.#watchId) {
      const area = this.#nextArea;
      const request = { watchId: this.#watchId, sequence: ++this.#sequence, area };
      this.#nextArea = null;
      try {
        await this.#shard.call("WorldService/MoveWatch", request, { retryMs: 0 });
        if (request.watchId !== this.#watchId) this.#nextArea ??= area;
        this.#area = area;
        if (this.live) this.error = null;
      } catch (error) {
        if (error instanceof ShardError && error.code === "invalid_argument") this.#fail(error);
        else this.#nextArea ??= area;
      }
      await pause(MOVE_PAUSE_MS);
    }
    this.#moving = false;
  }
}

/** A player's lease on an NPC. */
export class Talk {
  active = true;
  /** @type {Promise<string>} Why it ended, such as "released" or "raid". It never rejects. */
  ended;

  #shard;
  #token;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #renewal;
  /** @type {(why: string) => void} */
  #resolve = () => {};

  /** @param {Shard} shard @param {any} talk As BeginTalk gave it. */
  constructor(shard, talk) {
    this.#shard = shard;
    this.#token = talk.token;
    /** @type {string} */
    this.npcId = talk.npcId;
    this.npcPosition = readPoint(talk.npcPosition);
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
    this.#heed(talk);
  }

  /** Lets the NPC go. If the shard cannot be told, the lease runs out by itself. */
  end() {
    clearTimeout(this.#renewal);
    if (this.active) this.#send("WorldService/EndTalk", {});
    this.active = false;
    return this.ended;
  }

  /** @param {any} talk */
  #heed(talk) {
    if (talk.end) {
      this.active = false;
      this.#resolve(wordOf(talk.end, "TALK_END_"));
    } else if (this.active) {
      const leftMs = Number(talk.leaseLeftMs ?? 0);
      const patienceMs = Math.max(leftMs, LONGEST_RENEWAL_GAP_MS);
      const renew = () =>
        this.#send("WorldService/RenewTalk", { retryMs: patienceMs, timeoutMs: patienceMs });
      this.#renewal = setTimeout(renew, Math.min(leftMs / 3, LONGEST_RENEWAL_GAP_MS));
    }
  }

  /** @param {Method} method @param {CallOptions} options */
  #send(method, options) {
    this.#shard.call(method, { token: this.#token }, options).then(
      (reply) => this.#heed(reply.talk),
      () => this.#heed({ end: "TALK_END_EXPIRED" }),
    );
  }
}

/** Game time between a shard's readings. It bends toward each, and steps only when it must. */
export class SmoothClock {
  // All in real milliseconds.
  static #RUNS_ON_FOR = 2000;
  static #MOST_BEHIND = 1000;
  static #MOST_AHEAD = 4000;
  static #JITTER = 250;

  /** @type {Clock | null} */
  reading = null;
  #readAt = 0;
  #advancedAt = 0;
  #stopsAt = Infinity;
  #leadMs = 0;

  /**
   * Takes a reading that came at a real time, and says whether the game's time has jumped.
   * @param {Clock} clock @param {number} at @param {boolean} [reconnected]
   */
  take(clock, at, reconnected = false) {
    const before = this.reading;
    const leadMs = this.timeAt(at) - clock.timeMs;
    const jumped = before !== null && before.generation !== clock.generation;
    // A reading that was held up on its way also looks as if we were ahead, and is not believed.
    const farAhead =
      before !== null &&
      leadMs > SmoothClock.#MOST_AHEAD * clock.rate &&
      (reconnected || before.rate !== clock.rate);
    const farBehind = -leadMs > SmoothClock.#MOST_BEHIND * clock.rate;
    this.#leadMs = !before || jumped || clock.paused || farAhead || farBehind ? 0 : leadMs;
    this.reading = clock;
    this.#readAt = this.#advancedAt = at;
    this.#stopsAt = Infinity;
    return jumped || (farAhead && reconnected);
  }

  /** @param {number} at The real time at which the shard was lost. */
  lose(at) {
    this.#stopsAt = Math.min(this.#stopsAt, at + SmoothClock.#RUNS_ON_FOR);
  }

  /** @param {number} at A real time. */
  timeAt(at) {
    if (!this.reading) return 0;
    const { timeMs, rate, paused } = this.reading;
    const now = Math.min(at, this.#stopsAt);
    const bend = Math.abs(this.#leadMs) > SmoothClock.#JITTER * rate ? 0.5 : 0.05;
    const mostMs = Math.max(now - this.#advancedAt, 0) * rate * bend;
    this.#leadMs -= Math.max(-mostMs, Math.min(this.#leadMs, mostMs));
    this.#advancedAt = now;
    return timeMs + Math.round((paused ? 0 : (now - this.#readAt) * rate) + this.#leadMs);
  }
}

/**
 * Where an NPC is at a game time, to the millimetre that the shard would say.
 * @param {Activity} activity @param {number} timeMs @returns {Point}
 */
export function positionAt({ walk, position }, timeMs) {
  if (walk.length === 0) return position;
  const next = nextWaypoint(walk, timeMs);
  if (next === 0) return walk[0].position;
  const { position: a, timeMs: leftAt } = walk[next - 1];
  if (next === walk.length) return a;
  const { position: b, timeMs: arrivesAt } = walk[next];
  const elapsed = timeMs - leftAt;
  const duration = arrivesAt - leftAt;
  return {
    xMm: a.xMm + Math.trunc(((b.xMm - a.xMm) * elapsed) / duration),
    yMm: a.yMm + Math.trunc(((b.yMm - a.yMm) * elapsed) / duration),
    zMm: a.zMm + Math.trunc(((b.zMm - a.zMm) * elapsed) / duration),
    space: a.space,
  };
}

/**
 * Which way it faces, in whole degrees anticlockwise from +x.
 * @param {Activity} activity @param {number} timeMs
 */
export function facingAt({ walk, facingDeg }, timeMs) {
  const legEnd = Math.min(Math.max(nextWaypoint(walk, timeMs), 1), walk.length - 1);
  for (let end = legEnd; end > 0; end--) {
    const x = walk[end].position.xMm - walk[end - 1].position.xMm;
    const y = walk[end].position.yMm - walk[end - 1].position.yMm;
    if (walk[end].timeMs === walk[end - 1].timeMs || (x === 0 && y === 0)) continue;
    return (Math.round((Math.atan2(y, x) * 180) / Math.PI) + 360) % 360;
  }
  return facingDeg;
}

/** The hour of the day, from 0 up to 24, as a day-night cycle wants it. @param {number} timeMs */
export function hourOf(timeMs) {
  return placeInCycle(timeMs, DAY_MS) / 3_600_000;
}

/**
 * A game time's place in the calendar that GetMap gives. The day is of the season, from 1.
 * @param {Calendar} calendar @param {number} timeMs
 */
export function dateOf({ seasons, daysPerSeason, weekdays }, timeMs) {
  const days = Math.floor(timeMs / DAY_MS);
  return {
    season: seasons[placeInCycle(Math.floor(days / daysPerSeason), seasons.length)],
    day: placeInCycle(days, daysPerSeason) + 1,
    weekday: weekdays[placeInCycle(days, weekdays.length)],
  };
}

/** From 0, also for a negative count. @param {number} count @param {number} length */
function placeInCycle(count, length) {
  return ((count % length) + length) % length;
}

/**
 * Makes "at_place" of "NPC_STATE_AT_PLACE".
 * @param {string | undefined} name
 * @param {string} prefix
 */
export function wordOf(name, prefix) {
  return (name ?? "").slice(prefix.length).toLowerCase();
}

/** @param {Partial<Point>} [json] @returns {Point} */
export function readPoint({ xMm = 0, yMm = 0, zMm = 0, space = "" } = {}) {
  return { xMm, yMm, zMm, space };
}

/** @param {any} json @returns {Clock} */
export function readClock({ timeMs = 0, rate = 0, paused, following, generation = 0 }) {
  return {
    timeMs: Number(timeMs),
    rate,
    paused: Boolean(paused),
    following: Boolean(following),
    generation: Number(generation),
  };
}

/** @param {any} json @returns {Npc} */
export function readNpc({ id, name = id, dataJson = "", activity, habits }) {
  const usual = { idle: [], topics: [], defends: false, dataJson: "" };
  return { id, name, dataJson, activity: readActivity(activity), habits: { ...usual, ...habits } };
}

/** @param {any} json @returns {Activity} */
export function readActivity(json) {
  return /** @type {Activity} */ ({
    state: wordOf(json.state, "NPC_STATE_"),
    driver: wordOf(json.driver, "DRIVER_"),
    driverId: json.driverId ?? "",
    mode: wordOf(json.mode, "MODE_"),
    place: json.place ?? "",
    to: json.to ?? "",
    position: readPoint(json.position),
    facingDeg: json.facingDeg ?? 0,
    walk: json.walk ? readWalk(json.walk) : [],
    talk: wordOf(json.talk, "TALK_POLICY_"),
    planDataJson: json.planDataJson ?? "",
    animations: json.animations ?? [],
    topics: json.topics ?? [],
    animals: json.animals ?? [],
    partners: json.partners ?? [],
    seat: json.seat,
    room: json.room ?? "",
    demeanour: json.demeanour ?? "",
  });
}

/** @param {any} json @returns {Waypoint[]} */
function readWalk({ startMs = 0, start, durationMs, dxMm, dyMm, dzMm = [], doors = [] }) {
  const spaces = new Map(doors.map((/** @type {any} */ door) => [door.leg ?? 0, door.space ?? ""]));
  const walk = [{ timeMs: Number(startMs), position: readPoint(start) }];
  for (let leg = 0; leg < durationMs.length; leg++) {
    const { timeMs, position } = walk[leg];
    walk.push({
      timeMs: timeMs + Number(durationMs[leg]),
      position: {
        xMm: position.xMm + dxMm[leg],
        yMm: position.yMm + dyMm[leg],
        zMm: position.zMm + (dzMm[leg] ?? 0),
        space: spaces.get(leg) ?? position.space,
      },
    });
  }
  return walk;
}

/**
 * The index of the first waypoint after a time.
 * @param {Waypoint[]} walk
 * @param {number} timeMs
 */
function nextWaypoint(walk, timeMs) {
  let low = 0;
  for (let high = walk.length; low < high;) {
    const middle = (low + high) >> 1;
    if (walk[middle].timeMs > timeMs) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * @param {any} message
 * @param {Map<number, Npc>} handles
 * @param {Map<string, Npc | null>} updates
 */
function gatherUpdates({ left = [], entered = [], changed = [] }, handles, updates) {
  for (const handle of left) {
    const gone = handles.get(handle);
    if (gone) updates.set(gone.id, null);
    handles.delete(handle);
  }
  for (const { handle = 0, npc, activity } of [...entered, ...changed]) {
    const before = handles.get(handle);
    const now = npc ? readNpc(npc) : before && { ...before, activity: readActivity(activity) };
    if (!now) continue;
    handles.set(handle, now);
    updates.set(now.id, now);
  }
}

/** The token that requests go with. However many are refused at once, it fetches one more. */
class AccessToken {
  #token;
  #fetch;
  /** @type {Promise<void> | null} */
  #fetching = null;

  /** @param {string} token @param {FetchToken} [fetch] */
  constructor(token, fetch) {
    this.#token = token.trim();
    this.#fetch = fetch;
  }

  /** Waits for a fetch that is under way. @param {AbortSignal} signal */
  async latest(signal) {
    const fetching = this.#fetching;
    if (!fetching) return this.#token;
    await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      fetching.then(resolve);
    });
    return this.#token;
  }

  /** Says whether another try may fare better. @param {string} used @param {ShardError} error */
  renewIfRefused(used, error) {
    const fetch = this.#fetch;
    if (error.code !== "unauthenticated" || !fetch) return false;
    if (used !== this.#token) return true;
    // If the fetch fails, the shard's refusal is what callers get.
    this.#fetching ??= Promise.resolve(error)
      .then(fetch)
      .then((token) => {
        // Such as an error's page, which could not be sent as a header.
        if (!/^[!-~]+$/.test(token.trim())) throw new Error("that is no token");
        this.#token = token.trim();
      })
      .catch(() => pause(REOPEN_PAUSE_MS))
      .then(() => void (this.#fetching = null));
    return true;
  }
}

/** One request, which is given up when its caller aborts or the shard is silent for too long. */
class Attempt {
  #controller = new AbortController();
  #callerSignal;
  #patienceMs;
  signal = this.#controller.signal;

  /** @param {AbortSignal | undefined} callerSignal @param {number} patienceMs */
  constructor(callerSignal, patienceMs) {
    callerSignal?.throwIfAborted();
    callerSignal?.addEventListener("abort", this.close);
    this.#callerSignal = callerSignal;
    this.#patienceMs = patienceMs;
  }

  close = () => {
    this.#callerSignal?.removeEventListener("abort", this.close);
    this.#controller.abort();
  };

  /** @template T @param {Promise<T>} step */
  async waitFor(step, whyFailed = UNREACHABLE) {
    const timer = setTimeout(this.close, this.#patienceMs);
    try {
      return await step;
    } catch (cause) {
      this.#callerSignal?.throwIfAborted();
      throw this.signal.aborted
        ? new ShardError({ code: "deadline_exceeded", message: "the shard does not answer" })
        : new ShardError({ code: "unavailable", message: whyFailed }, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

/**
 * Finds a stream's messages in its chunks: each is a byte of flags, a length and that much JSON.
 */
class Envelopes {
  #bytes = new Uint8Array();
  #decoder = new TextDecoder();

  /** @param {Uint8Array} chunk */
  *take(chunk) {
    let bytes = new Uint8Array(this.#bytes.length + chunk.length);
    bytes.set(this.#bytes);
    bytes.set(chunk, this.#bytes.length);
    while (bytes.length >= ENVELOPE_HEAD) {
      const end = ENVELOPE_HEAD + new DataView(bytes.buffer, bytes.byteOffset).getUint32(1);
      if (bytes.length < end) break;
      const json = this.#decoder.decode(bytes.subarray(ENVELOPE_HEAD, end));
      yield { flags: bytes[0], message: JSON.parse(json) };
      bytes = bytes.subarray(end);
    }
    this.#bytes = bytes;
  }
}

/** @param {object} message */
function envelop(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = new Uint8Array(ENVELOPE_HEAD + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, ENVELOPE_HEAD);
  return bytes;
}

/**
 * The API takes whole millimetres. NaN is sent as text, to be refused, since null would mean 0.
 * @param {object} message
 */
function roundedJson(message) {
  return JSON.stringify(message, (_, value) => {
    if (typeof value !== "number") return value;
    return Number.isFinite(value) ? Math.round(value) : String(value);
  });
}

/** A browser does not tell a page that its origin was refused. @param {string} url */
function whyUnreachable(url) {
  const page = globalThis.location;
  const isAbsolute = /^https?:/i.test(url);
  if (!page || !isAbsolute || url.startsWith(`${page.origin}/`)) return UNREACHABLE;
  return `${UNREACHABLE}, or was started without --allow-origin ${page.origin}`;
}

// Not crypto.randomUUID, which a page served over plain HTTP does not have.
function newRequestId() {
  return [Date.now(), Math.random(), Math.random()].map((part) => part.toString(36)).join("-");
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
