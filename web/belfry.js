// A client of a Belfry shard, for browsers and Node. It has no dependencies: copy it as it is.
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
 * @property {string} cutOffFrom The marker that it is due at, while no open way leads there.
 * @property {Point} position At the last update. Use `positionAt`.
 * @property {number} facingDeg At the last update. Use `facingAt`.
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
 * @property {number} [untilMs] When it will leave, if its entry has an `until`.
 * @property {string} leaderId The NPC that it follows, or empty.
 * @property {boolean} away It has left the world at `place`, so no view or scene has it.
 *
 * @typedef {{idle: string[], topics: string[], defends: boolean, dataJson: string}} Habits
 * @typedef {{id: string, name: string, dataJson: string, activity: Activity, habits: Habits}} Npc
 *
 * @typedef {object} Changes
 * @property {Npc[]} entered
 * @property {Npc[]} changed After a reconnection, only those who really differ.
 * @property {Npc[]} left
 * @property {boolean} jumped Snap to the new positions instead of blending.
 * @property {boolean} mapChanged GetMap, ListRooms and ListLevels may now return different data.
 * @property {boolean} waysChanged So may ListWays: a way may have opened or closed.
 * @property {{name: string, on: boolean}[]} flags The public flags that have gone on or off, in
 *   order of name. The first changes have all that are on.
 *
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal]
 * @property {number} [retryMs] For how long to try again while the shard is unavailable.
 * @property {number} [timeoutMs] How long one try may take.
 *
 * @typedef {object} WatchOptions
 * @property {(changes: Changes) => void} [onChange] Called after the changes are applied.
 * @property {(error: ShardError) => void} [onError] On a disconnection or a rejected area.
 * @property {boolean} [compact] Fewer bytes are sent. A walk then has only the legs that are near
 *   the area, and a walker's `position` is where the first of those begins.
 * @property {number} [stallMs] The stream's idle timeout. A shard sends at least every 15 s.
 *
 * @typedef {{playerId: string, position: Partial<Point>, playerName?: string,
 *   maxNpcs?: number}} Viewpoint
 *
 * @typedef {object} SceneOptions
 * @property {(scene: any) => void} [onChange] Called with each new Scene of scene.proto.
 * @property {(error: ShardError) => void} [onError] On a disconnection or a rejected position.
 * @property {number} [stallMs]
 */

/**
 * Levels and routes, as in level.proto, route.proto and tile_map.proto, with defaults filled in.
 *
 * @typedef {{id: string, space: string, dataJson: string, vertexCount: number,
 *   triangleCount: number, bounds: {min: Point, max: Point}, hasTiles: boolean, file: string,
 *   editorTransform: number[]}} Level
 *
 * @typedef {object} Ground
 * @property {string} version
 * @property {Int32Array} vertices Three for each: x, y and z, in millimetres.
 * @property {Uint32Array} triangles Three vertices for each, anticlockwise from above.
 * @property {Uint16Array} costs One for each triangle, in percent.
 * @property {Map<string, number[]>} gated The triangles of each gate, by its id.
 *
 * @typedef {{id: string, space: string, outline: {xMm: number, yMm: number}[],
 *   height?: {lowMm: number, highMm: number}, dataJson: string}} Gate
 * @typedef {{fromMarker: string, toMarker: string, via: Point[], oneWay: boolean, door: boolean,
 *   dataJson: string}} Road
 * @typedef {{open: boolean, gate?: Gate, road?: Road}} Way
 * @typedef {{timeMs?: number, flags?: {name: string, on: boolean}[]}} WhatIf
 *
 * @typedef {object} Route
 * @property {{position: Point, door: boolean, marker: string}[]} waypoints Empty if there is no
 *   open way.
 * @property {number} lengthMm
 * @property {number} [durationMs]
 * @property {Way[]} closed Those that cause a detour, or block the way.
 *
 * @typedef {{picture: number, file: string, left: number, top: number, width: number,
 *   height: number, transform: number[], transparentRgb?: number, fillRgb?: number,
 *   gateId?: string}} Sprite
 * @typedef {{name: string, opacity: number, tint: string, sprites: Uint32Array, xMm: Int32Array,
 *   yMm: Int32Array}} TileLayer A large layer comes as several.
 * @typedef {{version: string, background: string, sprites: Sprite[], layers: TileLayer[]}} Tiles
 */

const DAY_MS = 86_400_000;
const FIRST_DELAY_MS = 250;
const MAX_RETRY_DELAY_MS = 1000;
const MAX_RECONNECT_DELAY_MS = 5000;
// A stream that ends sooner counts as a failure, so a shard that drops every stream is not hammered.
const HEALTHY_STREAM_MS = 1000;
// So does a token that is refused sooner.
const HEALTHY_TOKEN_MS = 1000;
const MAX_TIMER_MS = 2 ** 31 - 1;
const PERMANENT_CODES = ["invalid_argument", "permission_denied", "not_found", "unimplemented"];
const WATCH_EVENTS = "DirectorService/WatchEvents";
const MOVE_INTERVAL_MS = 100;
const MAX_RENEWAL_INTERVAL_MS = 1000;
const ENVELOPE_HEADER_BYTES = 5;
const END_OF_STREAM = 2;
const UNREACHABLE = "the shard cannot be reached";
const TAKES_REQUEST_ID = new Set(
  `SetClock SetFlags SetAnimals GiveOrder CancelOrder StartRaid EndRaid SpawnNpcs RemoveNpcs
   ReportInteraction Reload BeginTalk TakeControl BreakTalks`.split(/\s+/),
);

/**
 * An error from the shard, or a failure to reach it, which has code "unavailable" and no reason.
 */
export class ShardError extends Error {
  name = "ShardError";

  /**
   * @param {{code?: string, message?: string, details?: any[]}} error A Connect error's JSON.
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
   * @param {() => HeadersInit | Promise<HeadersInit>} [options.headers] Called for each request.
   * @param {number} [options.retryMs] See CallOptions.
   * @param {string} [options.token] The initial access token, for a shard that has keys.
   * @param {FetchToken} [options.fetchToken] Called when the shard rejects the token, or requires
   *   one and there is none.
   * @param {number} [options.fetchTokenMs] How long `fetchToken` may take before it counts as failed.
   */
  constructor(
    url,
    { headers = () => ({}), retryMs = 5000, token = "", fetchToken, fetchTokenMs = 10_000 } = {},
  ) {
    this.#token = new AccessToken(token, fetchToken, fetchTokenMs);
    this.#url = url.replace(/\/+$/, "");
    this.#headers = headers;
    this.#retryMs = retryMs;
  }

  /**
   * Makes a unary call. A method that takes a request id is given one, so retries are idempotent.
   * @template [Reply=any]
   * @param {Method} method
   * @param {object} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<Reply>}
   */
  async call(method, request = {}, { signal, retryMs = this.#retryMs, timeoutMs = 30_000 } = {}) {
    const id = TAKES_REQUEST_ID.has(method.split("/")[1]) ? { requestId: newRequestId() } : {};
    const body = JSON.stringify({ ...id, ...request });
    const retryDeadline = performance.now() + retryMs;
    const backoff = new Backoff(MAX_RETRY_DELAY_MS);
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
        const retryable = error.code === "unavailable" || error.reason === "TOO_MANY_CALLS";
        if (!retryable || performance.now() >= retryDeadline) throw error;
      } finally {
        attempt.close();
      }
      await sleep(Math.min(backoff.next(), retryDeadline - performance.now()), signal);
    }
  }

  /**
   * Yields each page of a paginated call.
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
   * Concatenates one repeated field, such as the "flags" of ListFlags, from all pages of a call.
   * @template [Item=any]
   * @param {Method} method
   * @param {string} field
   * @param {object} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<Item[]>}
   */
  async list(method, field, request = {}, options = {}) {
    return (await this.#allPages(method, request, options)).flatMap((page) => page[field] ?? []);
  }

  /**
   * The levels, in order of space. While `version` is the same, so are their ground and tiles.
   * @param {CallOptions} [options]
   * @returns {Promise<{version: string, levels: Level[]}>}
   */
  async levels(options = {}) {
    const pages = await this.#allPages("WorldService/ListLevels", {}, options);
    const levels = pages.flatMap((page) => page.levels ?? []).map(readLevel);
    return { version: pages[0].version, levels };
  }

  /**
   * The walkable ground of a space's level.
   * @param {string} [space] @param {CallOptions} [options]
   */
  async ground(space = "", options = {}) {
    return readGround(await this.#allPages("WorldService/GetGround", { space }, options));
  }

  /**
   * The gates, roads and doors that can close, and whether each is open.
   * @param {WhatIf} [whatIf] @param {CallOptions} [options]
   */
  async ways(whatIf = {}, options = {}) {
    const request = JSON.parse(roundedJson(whatIf));
    return (await this.list("WorldService/ListWays", "ways", request, options)).map(readWay);
  }

  /**
   * The best route by the ways that are open. An end is a marker's id or a point. For a director.
   * @param {{from: string | Partial<Point>, to: string | Partial<Point>, npcId?: string} & WhatIf}
   *   request
   * @param {CallOptions} [options]
   */
  async route(request, options = {}) {
    const [from, to] = [request.from, request.to].map((end) =>
      typeof end === "string" ? { marker: end } : { point: end },
    );
    const json = JSON.parse(roundedJson({ ...request, from, to }));
    return readRoute(await this.call("DirectorService/FindRoute", json, options));
  }

  /**
   * What to draw for the tile maps of a space's level. For an admin.
   * @param {string} [space] @param {CallOptions} [options]
   */
  async tiles(space = "", options = {}) {
    return readTiles(await this.#allPages("AdminService/GetTiles", { space }, options));
  }

  /**
   * A sprite's picture, or null if its file is missing or is no picture. For an admin.
   * @param {number} picture @param {string} version That of the tiles.
   * @param {CallOptions} [options]
   */
  async picture(picture, version, options = {}) {
    const pages = await this.#allPages("AdminService/GetPicture", { picture, version }, options);
    if (!pages[0].mediaType) return null;
    const parts = pages.map(({ data }) => Uint8Array.from(atob(data), (c) => c.charCodeAt(0)));
    return new Blob(parts, { type: pages[0].mediaType });
  }

  /**
   * Yields each message of a stream, and throws the error that ends it. Leaving the loop cancels
   * the stream. A refused token is renewed if no message has come yet, and at any time for
   * WatchEvents, which can resume where it was.
   * @template [Message=any]
   * @param {Method} method
   * @param {object} [request]
   * @param {{signal?: AbortSignal, stallMs?: number}} [options]
   * @returns {AsyncGenerator<Message>}
   */
  async *stream(method, request = {}, { signal, stallMs = 20_000 } = {}) {
    for (let mayRenew = true; ;) {
      const attempt = new Attempt(signal, stallMs);
      let token = "";
      try {
        token = await attempt.waitFor(this.#token.latest(attempt.signal));
        for await (const message of this.#messages(method, request, token, attempt)) {
          mayRenew = method === WATCH_EVENTS;
          if (mayRenew) request = { ...request, after: message.cursor };
          yield message;
        }
        return;
      } catch (error) {
        const renews = error instanceof ShardError && this.#token.renewIfRefused(token, error);
        if (!renews || !mayRenew) throw error;
        mayRenew = false;
      } finally {
        attempt.close();
      }
    }
  }

  /**
   * Yields each message of WatchEvents, and reconnects from the last cursor, so that no event comes
   * twice. It throws if `signal` aborts, or on a refusal that another try would meet too.
   * @template [Message=any]
   * @param {object} [request]
   * @param {{signal?: AbortSignal, stallMs?: number, onError?: (error: ShardError) => void}} [options]
   * @returns {AsyncGenerator<Message>}
   */
  async *events(request = {}, { onError, ...options } = {}) {
    for (const backoff = new Backoff(MAX_RECONNECT_DELAY_MS); ;) {
      let wasAccepted = false;
      try {
        for await (const message of this.stream(WATCH_EVENTS, request, options)) {
          wasAccepted = true;
          backoff.noteMessage();
          request = { ...request, after: message.cursor };
          yield message;
        }
      } catch (error) {
        if (!(error instanceof ShardError) || PERMANENT_CODES.includes(error.code)) throw error;
        // After an expiry, `headers` may have another token.
        if (error.code === "unauthenticated" && !wasAccepted && !this.#token.renewable) throw error;
        onError?.(error);
      }
      await sleep(backoff.next(), options.signal);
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
   * Keeps a player's scene up to date until it is closed.
   * @param {Viewpoint} viewpoint
   * @param {SceneOptions} [options]
   */
  watchScene(viewpoint, options = {}) {
    return new SceneView(this, viewpoint, options);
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
   * Starts again if a reload outdates the pages so far.
   * @param {Method} method @param {object} request @param {CallOptions} options
   */
  async #allPages(method, request, options) {
    for (;;) {
      const pages = [];
      try {
        for await (const page of this.pages(method, request, options)) pages.push(page);
        return pages;
      } catch (error) {
        const outdated = error instanceof ShardError && error.reason === "MAP_CHANGED";
        if (!outdated || pages.length === 0) throw error;
      }
    }
  }

  /**
   * @param {Method} method @param {object} request @param {string} token @param {Attempt} attempt
   * @returns {AsyncGenerator<any>}
   */
  async *#messages(method, request, token, attempt) {
    const type = "application/connect+json";
    const response = await this.#post(method, type, encodeEnvelope(request), token, attempt);
    const reader = /** @type {ReadableStream<Uint8Array>} */ (response.body).getReader();
    const envelopes = new EnvelopeDecoder();
    for (;;) {
      const { value } = await attempt.waitFor(reader.read());
      if (!value) throw new ShardError({ code: "unavailable", message: "the stream was cut" });
      for (const { flags, message } of envelopes.take(value)) {
        if (flags & END_OF_STREAM && message.error) throw new ShardError(message.error);
        if (flags & END_OF_STREAM) return;
        yield message;
      }
    }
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
    const response = await attempt.waitFor(fetch(url, request), unreachableMessage(url));
    if (response.ok) return response;
    // An error response from a proxy may not be JSON.
    const error = await attempt.waitFor(response.json().catch(() => null));
    const code = [429, 502, 503, 504].includes(response.status) ? "unavailable" : "unknown";
    throw new ShardError({ code, message: `HTTP status ${response.status}`, ...error });
  }
}

/**
 * Keeps a watch stream open on the latest target, which is an area or a position, and reconnects
 * with backoff.
 */
class Subscription {
  live = false;
  /** @type {ShardError | null} Why it is not live, or why its last move was refused. */
  error = null;

  #shard;
  #kind;
  #options;
  #target;
  /** The target that was last asked for. */
  #requestedJson;
  /** @type {object | null} */
  #nextTarget = null;
  #watchId = "";
  #sequence = 0;
  #moving = false;
  #backoff = new Backoff(MAX_RECONNECT_DELAY_MS);
  #closing = new AbortController();

  /**
   * @typedef {object} WatchKind
   * @property {Method} watch
   * @property {Method} move
   * @property {string} targetField Of a move's request.
   * @property {(target: any) => {request: object, take: (message: any) => boolean}} open Begins a
   *   stream. `take` is given each message, and returns whether the state is now complete.
   * @property {() => void} [onLost]
   */

  /**
   * @param {Shard} shard @param {WatchKind} kind @param {object} target
   * @param {{onError?: (error: ShardError) => void, stallMs?: number}} options
   */
  constructor(shard, kind, target, options) {
    this.#shard = shard;
    this.#kind = kind;
    this.#options = options;
    this.#requestedJson = roundedJson(target);
    this.#target = JSON.parse(this.#requestedJson);
    this.#watchLoop();
  }

  /** @param {object} target */
  move(target) {
    const json = roundedJson(target);
    if (json === this.#requestedJson) return;
    this.#requestedJson = json;
    this.#nextTarget = JSON.parse(json);
    this.#sendMoves();
  }

  close() {
    this.live = false;
    this.#closing.abort();
  }

  async #watchLoop() {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      const error = await this.#readStream().catch((error) => error);
      const wasAccepted = this.#watchId !== "";
      this.#watchId = "";
      if (signal.aborted) return;
      // Its token has run out. It stays live, unless the next stream is refused too.
      if (wasAccepted && error.code === "unauthenticated") continue;
      this.live = false;
      this.#kind.onLost?.();
      this.#fail(error);
      await sleep(this.#backoff.next(), signal);
      while (error.code === "invalid_argument" && !this.#nextTarget && !signal.aborted) {
        await sleep(MOVE_INTERVAL_MS, signal);
      }
    }
  }

  async #readStream() {
    this.#target = this.#nextTarget ?? this.#target;
    this.#nextTarget = null;
    const { request, take } = this.#kind.open(this.#target);
    const options = { signal: this.#closing.signal, stallMs: this.#options.stallMs };
    for await (const message of this.#shard.stream(this.#kind.watch, request, options)) {
      this.#backoff.noteMessage();
      if (message.watchId) this.#watchId = message.watchId;
      this.#sendMoves();
      if (!take(message)) continue;
      if (!this.live) this.error = null;
      this.live = true;
    }
    return new ShardError({ code: "unavailable", message: "the shard ended the watch" });
  }

  /** @param {ShardError} error */
  #fail(error) {
    this.error = error;
    callLater(this.#options.onError, error);
  }

  // Sends moves one at a time, throttled, each with the latest target.
  async #sendMoves() {
    if (this.#moving) return;
    this.#moving = true;
    while (this.#nextTarget && this.#watchId) {
      const target = this.#nextTarget;
      const watchId = this.#watchId;
      const request = { watchId, sequence: ++this.#sequence, [this.#kind.targetField]: target };
      this.#nextTarget = null;
      try {
        await this.#shard.call(this.#kind.move, request, { retryMs: 0 });
        if (watchId !== this.#watchId) this.#nextTarget ??= target;
        this.#target = target;
        if (this.live) this.error = null;
      } catch (error) {
        if (error instanceof ShardError && error.code === "invalid_argument") this.#fail(error);
        else this.#nextTarget ??= target;
      }
      await sleep(MOVE_INTERVAL_MS);
    }
    this.#moving = false;
  }
}

/** The NPCs of an area, the public flags, and the clock to draw by. It reconnects by itself. */
export class View {
  /** @type {Map<string, Npc>} By id. Kept while disconnected. */
  npcs = new Map();
  /** @type {Set<string>} The public flags that are on. Kept while disconnected. */
  publicFlags = new Set();

  #options;
  #clock = new SmoothClock();
  /** @type {string | null} Null until the first stream begins. */
  #mapVersion = null;
  /** Since the last delivery. */
  #mapChanged = false;
  /** @type {string | null} These two are like those of the map. */
  #waysVersion = null;
  #waysChanged = false;
  #subscription;

  /** @param {Shard} shard @param {Area} area @param {WatchOptions} options */
  constructor(shard, area, options) {
    this.#options = options;
    /** @type {WatchKind} */
    const kind = {
      watch: "WorldService/Watch",
      move: "WorldService/MoveWatch",
      targetField: "area",
      open: (target) => this.#open(target),
      onLost: () => this.#clock.lose(performance.now()),
    };
    this.#subscription = new Subscription(shard, kind, area, options);
  }

  get live() {
    return this.#subscription.live;
  }

  /** Why it is not live, or why its last move was refused. */
  get error() {
    return this.#subscription.error;
  }

  /** The latest clock reading, or null before the first. */
  get clock() {
    return this.#clock.reading;
  }

  /** The game time to draw. It runs smoothly, and stops two seconds after a disconnection. */
  now() {
    return this.#clock.timeAt(performance.now());
  }

  /** Watches another area. Cheap enough for every frame. @param {Area} area */
  move(area) {
    this.#subscription.move(area);
  }

  close() {
    this.#subscription.close();
  }

  /**
   * A snapshot or a jump may span several messages, and is buffered until it is complete.
   * @param {Area} area
   */
  #open(area) {
    const known = [...this.npcs.keys()];
    const heldNpcIds = "circle" in area || "box" in area ? known.slice(0, 10_000) : [];

    /** @type {Map<number, Npc>} */
    const handles = new Map();
    const expander = new Expander();
    /**
     * @type {Map<string, Npc | null>} Null means removed. Known NPCs start as removed, until the
     *   snapshot lists them.
     */
    const updates = new Map(known.map((id) => [id, null]));
    /** @type {{clock: Clock, at: number} | null} */
    let reading = null;
    /** @type {string[] | null} The first message leaves them out if none is on. */
    let flagsOn = [];
    let complete = false;
    let isSnapshot = true;
    const take = (/** @type {any} */ message) => {
      if (message.clock) reading = { clock: readClock(message.clock), at: performance.now() };
      if (message.publicFlags) flagsOn = message.publicFlags.on ?? [];
      gatherUpdates(expander.expand(message), handles, updates);
      this.#noteMap(message);
      this.#noteWays(message);
      complete = Boolean(message.synced) || (complete && !message.jumped);
      if (!complete) return false;

      const jumped = reading ? this.#clock.take(reading.clock, reading.at, !this.live) : false;
      callLater(this.#options.onChange, {
        ...this.#apply(updates, isSnapshot),
        jumped,
        mapChanged: this.#mapChanged,
        waysChanged: this.#waysChanged,
        flags: flagsOn ? this.#applyFlags(flagsOn) : [],
      });
      updates.clear();
      reading = flagsOn = null;
      this.#mapChanged = this.#waysChanged = isSnapshot = false;
      return true;
    };
    return { request: { area, heldNpcIds, compact: this.#options.compact || undefined }, take };
  }

  /** @param {any} message */
  #noteMap({ watchId, mapChanged, mapVersion }) {
    if (!watchId && !mapChanged) return;
    this.#mapChanged ||=
      Boolean(mapChanged) || (this.#mapVersion !== null && this.#mapVersion !== mapVersion);
    this.#mapVersion = mapVersion ?? "";
  }

  /** @param {any} message */
  #noteWays({ watchId, waysChanged, waysVersion = "" }) {
    if (!watchId && !waysChanged) return;
    this.#waysChanged ||= this.#waysVersion !== null && this.#waysVersion !== waysVersion;
    this.#waysVersion = waysVersion;
  }

  /** Returns those that have changed. @param {string[]} names All that are on. */
  #applyFlags(names) {
    const on = new Set(names);
    const changes = [...new Set([...this.publicFlags, ...on])]
      .filter((name) => on.has(name) !== this.publicFlags.has(name))
      .sort()
      .map((name) => ({ name, on: on.has(name) }));
    this.publicFlags.clear();
    for (const name of on) this.publicFlags.add(name);
    return changes;
  }

  /**
   * @param {Map<string, Npc | null>} updates
   * @param {boolean} isSnapshot It lists everyone, changed or not.
   */
  #apply(updates, isSnapshot) {
    /** @type {Pick<Changes, "entered" | "changed" | "left">} */
    const changes = { entered: [], changed: [], left: [] };
    for (const [id, npc] of updates) {
      const before = this.npcs.get(id);
      if (npc) {
        this.npcs.set(id, npc);
        if (!before) changes.entered.push(npc);
        else if (!isSnapshot || looksOf(before) !== looksOf(npc)) changes.changed.push(npc);
      } else if (before) {
        this.npcs.delete(id);
        changes.left.push(before);
      }
    }
    return changes;
  }
}

/** A player's scene. It moves and reconnects as a View does. */
export class SceneView {
  /** @type {any} The Scene of scene.proto, or null before the first. Kept while disconnected. */
  scene = null;

  #subscription;

  /** @param {Shard} shard @param {Viewpoint} viewpoint @param {SceneOptions} options */
  constructor(shard, viewpoint, options) {
    const { position: first, ...player } = viewpoint;
    /** @type {WatchKind} */
    const kind = {
      watch: "WorldService/WatchScene",
      move: "WorldService/MoveSceneWatch",
      targetField: "position",
      open: (position) => this.#open({ ...player, position }, options),
    };
    this.#subscription = new Subscription(shard, kind, first, options);
  }

  get live() {
    return this.#subscription.live;
  }

  get error() {
    return this.#subscription.error;
  }

  /** Says where the player stands. Cheap enough for every frame. @param {Partial<Point>} position */
  move(position) {
    this.#subscription.move(position);
  }

  close() {
    this.#subscription.close();
  }

  /** @param {Viewpoint} viewpoint @param {SceneOptions} options */
  #open(viewpoint, { onChange }) {
    // A stream begins with the whole scene, changed or not. After that it sends only changes.
    let known = this.scene;
    const take = (/** @type {any} */ { scene }) => {
      if (!scene) return true;
      if (!known || looksOfScene(scene) !== looksOfScene(known)) {
        this.scene = scene;
        callLater(onChange, scene);
      }
      known = null;
      return true;
    };
    return { request: { viewpoint }, take };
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

  /** @param {Shard} shard @param {any} talk From BeginTalk's reply. */
  constructor(shard, talk) {
    this.#shard = shard;
    this.#token = talk.token;
    /** @type {string} */
    this.npcId = talk.npcId;
    this.npcPosition = readPoint(talk.npcPosition);
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
    this.#onTalkUpdate(talk);
  }

  /** Ends the talk. If the shard is unreachable, the lease expires by itself. */
  end() {
    clearTimeout(this.#renewal);
    if (this.active) this.#send("WorldService/EndTalk", {});
    this.active = false;
    return this.ended;
  }

  /** @param {any} talk */
  #onTalkUpdate(talk) {
    if (talk.end) {
      this.active = false;
      this.#resolve(wordOf(talk.end, "TALK_END_"));
    } else if (this.active) {
      const leftMs = Number(talk.leaseLeftMs ?? 0);
      const timeoutMs = Math.max(leftMs, MAX_RENEWAL_INTERVAL_MS);
      const renew = () => this.#send("WorldService/RenewTalk", { retryMs: timeoutMs, timeoutMs });
      this.#renewal = setTimeout(renew, Math.min(leftMs / 3, MAX_RENEWAL_INTERVAL_MS));
    }
  }

  /** @param {Method} method @param {CallOptions} options */
  #send(method, options) {
    this.#shard.call(method, { token: this.#token }, options).then(
      (reply) => this.#onTalkUpdate(reply.talk),
      () => this.#onTalkUpdate({ end: "TALK_END_EXPIRED" }),
    );
  }
}

/**
 * Extrapolates game time between a shard's clock readings. It slews toward each reading, and steps
 * only on a jump, a pause or a large error.
 */
export class SmoothClock {
  // All in real milliseconds.
  static #MAX_EXTRAPOLATION = 2000;
  static #MAX_BEHIND = 1000;
  static #MAX_AHEAD = 4000;
  static #JITTER = 250;

  /** @type {Clock | null} */
  reading = null;
  #readAt = 0;
  #advancedAt = 0;
  #stopsAt = Infinity;
  #leadMs = 0;

  /**
   * Applies a reading received at real time `at`. Returns whether game time has jumped.
   * @param {Clock} clock @param {number} at @param {boolean} [reconnected]
   */
  take(clock, at, reconnected = false) {
    const before = this.reading;
    const leadMs = this.timeAt(at) - clock.timeMs;
    const jumped = before !== null && before.generation !== clock.generation;
    // A reading delayed in transit also makes this clock look ahead, so a lead causes a step only
    // after a reconnection or a change of rate.
    const farAhead =
      before !== null &&
      leadMs > SmoothClock.#MAX_AHEAD * clock.rate &&
      (reconnected || before.rate !== clock.rate);
    const farBehind = -leadMs > SmoothClock.#MAX_BEHIND * clock.rate;
    this.#leadMs = !before || jumped || clock.paused || farAhead || farBehind ? 0 : leadMs;
    this.reading = clock;
    this.#readAt = this.#advancedAt = at;
    this.#stopsAt = Infinity;
    return jumped || (farAhead && reconnected);
  }

  /** @param {number} at The real time of the disconnection. */
  lose(at) {
    this.#stopsAt = Math.min(this.#stopsAt, at + SmoothClock.#MAX_EXTRAPOLATION);
  }

  /** @param {number} at A real time. */
  timeAt(at) {
    if (!this.reading) return 0;
    const { timeMs, rate, paused } = this.reading;
    const now = Math.min(at, this.#stopsAt);
    const slewRate = Math.abs(this.#leadMs) > SmoothClock.#JITTER * rate ? 0.5 : 0.05;
    const maxCorrectionMs = Math.max(now - this.#advancedAt, 0) * rate * slewRate;
    this.#leadMs -= Math.max(-maxCorrectionMs, Math.min(this.#leadMs, maxCorrectionMs));
    this.#advancedAt = now;
    return timeMs + Math.round((paused ? 0 : (now - this.#readAt) * rate) + this.#leadMs);
  }
}

/**
 * An NPC's position at a game time. It matches the shard's to the millimetre.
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
 * An NPC's facing, in whole degrees anticlockwise from +x.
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

/** The fractional hour of the day, in [0, 24), for a day-night cycle. @param {number} timeMs */
export function hourOf(timeMs) {
  return floorMod(timeMs, DAY_MS) / 3_600_000;
}

/**
 * The date of a game time in GetMap's calendar. `day` is the day of the season, from 1.
 * @param {Calendar} calendar @param {number} timeMs
 */
export function dateOf({ seasons, daysPerSeason, weekdays }, timeMs) {
  const days = Math.floor(timeMs / DAY_MS);
  return {
    season: seasons[floorMod(Math.floor(days / daysPerSeason), seasons.length)],
    day: floorMod(days, daysPerSeason) + 1,
    weekday: weekdays[floorMod(days, weekdays.length)],
  };
}

/** Modulo whose result is never negative. @param {number} count @param {number} length */
function floorMod(count, length) {
  return ((count % length) + length) % length;
}

/**
 * Turns an enum name such as "NPC_STATE_AT_PLACE" into "at_place".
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
  const defaults = { idle: [], topics: [], defends: false, dataJson: "" };
  return {
    id,
    name,
    dataJson,
    activity: readActivity(activity),
    habits: { ...defaults, ...habits },
  };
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
    cutOffFrom: json.cutOffFrom ?? "",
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
    untilMs: json.untilMs === undefined ? undefined : Number(json.untilMs),
    leaderId: json.leaderId ?? "",
    away: json.away ?? false,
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

/** @param {any} json @returns {Level} */
function readLevel({ bounds = {}, ...json }) {
  const defaults = { space: "", dataJson: "", vertexCount: 0, triangleCount: 0, hasTiles: false };
  const [min, max] = [bounds.min, bounds.max].map(readPoint);
  return { ...defaults, file: "", editorTransform: [], ...json, bounds: { min, max } };
}

/** @param {any[]} pages @returns {Ground} */
function readGround(pages) {
  const all = (/** @type {string} */ field) => [].concat(...pages.map((page) => page[field] ?? []));
  const gated = new Map();
  for (const { gateId, triangles } of all("gated")) {
    gated.set(gateId, (gated.get(gateId) ?? []).concat(triangles));
  }
  return {
    version: pages[0].version,
    vertices: new Int32Array(all("verticesMm")),
    triangles: new Uint32Array(all("triangles")),
    costs: new Uint16Array(all("costPercent")),
    gated,
  };
}

/** @param {any} json @returns {Way} */
function readWay({ open = false, gate, road }) {
  /** @type {Way} */
  const way = { open };
  if (gate) {
    const outline = gate.outline.map(({ xMm = 0, yMm = 0 }) => ({ xMm, yMm }));
    const height = gate.height && { height: { lowMm: 0, highMm: 0, ...gate.height } };
    way.gate = { space: "", dataJson: "", ...gate, outline, ...height };
  }
  if (road) {
    const via = (road.via ?? []).map(readPoint);
    way.road = { oneWay: false, door: false, dataJson: "", ...road, via };
  }
  return way;
}

/** @param {any} json @returns {Route} */
function readRoute({ waypoints = [], lengthMm = 0, durationMs, closed = [] }) {
  return {
    waypoints: waypoints.map((/** @type {any} */ { position, door = false, marker = "" }) => ({
      position: readPoint(position),
      door,
      marker,
    })),
    lengthMm: Number(lengthMm),
    durationMs: durationMs === undefined ? undefined : Number(durationMs),
    closed: closed.map(readWay),
  };
}

/** Joins the pages' sprites into one list. @param {any[]} pages @returns {Tiles} */
function readTiles(pages) {
  const { version, background = "" } = pages[0];
  /** @type {Tiles} */
  const tiles = { version, background, sprites: [], layers: [] };
  for (const { sprites = [], layers = [] } of pages) {
    const first = tiles.sprites.length;
    for (const sprite of sprites) {
      tiles.sprites.push({ picture: 0, file: "", left: 0, top: 0, width: 0, height: 0, ...sprite });
    }
    for (const { name = "", opacity = 0, tint = "", sprites: indices, dxMm, dyMm } of layers) {
      const joined = new Uint32Array(indices).map((index) => first + index);
      const [xMm, yMm] = [dxMm, dyMm].map(runningSums);
      tiles.layers.push({ name, opacity, tint, sprites: joined, xMm, yMm });
    }
  }
  return tiles;
}

/** @param {number[]} steps */
function runningSums(steps) {
  let sum = 0;
  return Int32Array.from(steps, (step) => (sum += step));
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

/** Decodes the messages of one compact stream: see CompactChanges in watch.proto. */
class Expander {
  /** @type {Record<string, any[]>} Entry 0 of each is none. */
  #tables = { markers: [""], profiles: [null], activities: [null] };
  #point = { xMm: 0, yMm: 0, zMm: 0 };
  #startMs = 0;

  /** The message as a plain stream has it. @param {any} message */
  expand(message) {
    const { compact } = message;
    if (!compact) return message;
    for (const [name, table] of Object.entries(this.#tables)) {
      if (compact.clearsTables) table.length = 1;
      table.push(...(compact[name] ?? []));
    }
    const itemsOf = (/** @type {any[]} */ items = []) => items.map((item) => this.#item(item));
    return { ...message, entered: itemsOf(compact.entered), changed: itemsOf(compact.changed) };
  }

  /** @param {any} item */
  #item({ handle, profile, member, ...item }) {
    const activity = this.#activity(item);
    if (!profile) return { handle, activity };
    const shared = this.#tables.profiles[profile];
    return { handle, npc: { ...shared, id: shared.id + (member ? `_${member}` : ""), activity } };
  }

  /** @param {any} item */
  #activity({ activity, place = 0, to = 0, facingDeg, legs, ...steps }) {
    const { markers, activities } = this.#tables;
    this.#point.xMm += steps.xStepMm ?? 0;
    this.#point.yMm += steps.yStepMm ?? 0;
    this.#point.zMm += steps.zStepMm ?? 0;
    this.#startMs += Number(steps.startStepMs ?? 0);
    const shared = activities[activity];
    const position = { ...shared.position, ...this.#point };
    const walk = legs && { ...legs, startMs: this.#startMs, start: position };
    return { ...shared, place: markers[place], to: markers[to], facingDeg, position, walk };
  }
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

/**
 * What an NPC looks like to the game, as text to compare. A walk counts by its last waypoint only,
 * since a restarted shard rebuilds a walk from further along.
 * @param {Npc} npc @param {boolean} [withPose] Whether it counts where one stands and faces.
 */
function looksOf(npc, withPose = true) {
  const { walk, position, facingDeg, room, ...activity } = npc.activity;
  const where = walk.at(-1) ?? (withPose && [position, facingDeg, room]);
  return JSON.stringify({ ...npc, activity, where });
}

/**
 * The same for a scene. As on the shard, the time and where NPCs stand and face do not count.
 * @param {any} scene
 */
function looksOfScene({ timeMs = 0, date, roomId, roomName, omittedCount, members = [] }) {
  const looks = members.map((/** @type {any} */ { npc, relationship, setOffMs }) => [
    looksOf(readNpc(npc), false),
    relationship,
    Number(setOffMs) <= Number(timeMs) ? "due" : setOffMs,
  ]);
  return JSON.stringify([date, roomId, roomName, omittedCount, looks]);
}

/**
 * Calls the game outside a stream's loop, so that its exception is not taken for a disconnection.
 * @template T @param {((value: T) => void) | undefined} callback @param {T} value
 */
function callLater(callback, value) {
  if (callback) queueMicrotask(() => callback(value));
}

/** Exponential backoff with jitter, so that clients which failed together do not retry together. */
class Backoff {
  #boundMs = FIRST_DELAY_MS;
  #maxMs;
  #firstMessageAt = Infinity;

  /** @param {number} maxMs */
  constructor(maxMs) {
    this.#maxMs = maxMs;
  }

  reset() {
    this.#boundMs = FIRST_DELAY_MS;
  }

  /** For a stream. One that lasts from its first message resets the backoff. */
  noteMessage() {
    this.#firstMessageAt = Math.min(this.#firstMessageAt, performance.now());
  }

  /** Milliseconds, from half of a bound to all of it. The bound doubles each time. */
  next() {
    if (performance.now() - this.#firstMessageAt >= HEALTHY_STREAM_MS) this.reset();
    this.#firstMessageAt = Infinity;
    const boundMs = this.#boundMs;
    this.#boundMs = Math.min(2 * boundMs, this.#maxMs);
    return (boundMs * (1 + Math.random())) / 2;
  }
}

/** Holds the access token. Requests that are rejected concurrently share one refresh. */
class AccessToken {
  #token;
  #fetch;
  #timeoutMs;
  /** @type {Promise<boolean> | null} Resolves to false if the fetch times out. */
  #refreshing = null;
  /** Cuts the waits of the current refresh short. */
  #waits = new AbortController();
  #backoff = new Backoff(MAX_RECONNECT_DELAY_MS);
  /** The earliest time for the next fetch. */
  #notBefore = 0;
  /** When the fetched token will have lasted long enough to reset the backoff. */
  #healthyAt = Infinity;

  /** @param {string} token @param {FetchToken | undefined} fetch @param {number} timeoutMs */
  constructor(token, fetch, timeoutMs) {
    this.#token = token.trim();
    this.#fetch = fetch;
    this.#timeoutMs = Math.min(timeoutMs, MAX_TIMER_MS);
  }

  get renewable() {
    return Boolean(this.#fetch);
  }

  /**
   * Returns the token, after any refresh in progress. Throws if that times out or `signal` aborts.
   * @param {AbortSignal} signal
   */
  async latest(signal) {
    const refreshing = this.#refreshing;
    if (!refreshing) return this.#token;
    const inTime = await new Promise((resolve) => {
      signal.addEventListener("abort", () => resolve(false));
      refreshing.then(resolve);
    });
    if (inTime) return this.#token;
    const message = "fetchToken gave no access token in time";
    throw new ShardError({ code: "deadline_exceeded", message });
  }

  /**
   * Starts a refresh if the current token was rejected. Returns whether to retry.
   * @param {string} used
   * @param {ShardError} error
   */
  renewIfRefused(used, error) {
    if (error.code !== "unauthenticated" || !this.#fetch) return false;
    if (used === this.#token) this.#refreshing ??= this.#refresh(this.#fetch, error);
    return true;
  }

  /** @param {FetchToken} fetch @param {ShardError} refusal */
  async #refresh(fetch, refusal) {
    if (performance.now() >= this.#healthyAt) {
      this.#backoff.reset();
      this.#notBefore = 0;
    }
    this.#healthyAt = Infinity;
    const waits = (this.#waits = new AbortController());
    await sleep(this.#notBefore - performance.now(), waits.signal);
    // If the fetch fails, callers try the old token again, and so get the shard's refusal.
    if (!waits.signal.aborted) this.#take(fetch, refusal).catch(() => waits.abort());
    await sleep(this.#timeoutMs, waits.signal);
    this.#notBefore = performance.now() + this.#backoff.next();
    this.#refreshing = null;
    return waits.signal.aborted;
  }

  /**
   * Takes the token of a fetch, even after its timeout, unless another has come first.
   * @param {FetchToken} fetch @param {ShardError} refusal
   */
  async #take(fetch, refusal) {
    const refused = this.#token;
    const token = (await fetch(refusal)).trim();
    // Rejects text that is not a valid header value, such as an HTML error page.
    if (!/^[!-~]+$/.test(token)) throw new Error("that is no token");
    if (this.#token !== refused) return;
    this.#token = token;
    this.#healthyAt = performance.now() + HEALTHY_TOKEN_MS;
    this.#waits.abort();
  }
}

/** One HTTP request, cancelled when the caller aborts or a step times out. */
class Attempt {
  #controller = new AbortController();
  #callerSignal;
  #timeoutMs;
  signal = this.#controller.signal;

  /** @param {AbortSignal | undefined} callerSignal @param {number} timeoutMs */
  constructor(callerSignal, timeoutMs) {
    callerSignal?.throwIfAborted();
    callerSignal?.addEventListener("abort", this.close);
    this.#callerSignal = callerSignal;
    this.#timeoutMs = timeoutMs;
  }

  close = () => {
    this.#callerSignal?.removeEventListener("abort", this.close);
    this.#controller.abort();
  };

  /** @template T @param {Promise<T>} step */
  async waitFor(step, failureMessage = UNREACHABLE) {
    const timer = setTimeout(this.close, this.#timeoutMs);
    try {
      return await step;
    } catch (cause) {
      this.#callerSignal?.throwIfAborted();
      if (cause instanceof ShardError) throw cause;
      throw this.signal.aborted
        ? new ShardError({ code: "deadline_exceeded", message: "the shard does not answer" })
        : new ShardError({ code: "unavailable", message: failureMessage }, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

/**
 * Splits a Connect stream into messages. An envelope is a flags byte, a 4-byte length and that many
 * bytes of JSON.
 */
class EnvelopeDecoder {
  #bytes = new Uint8Array();
  #decoder = new TextDecoder();

  /** @param {Uint8Array} chunk */
  *take(chunk) {
    let bytes = new Uint8Array(this.#bytes.length + chunk.length);
    bytes.set(this.#bytes);
    bytes.set(chunk, this.#bytes.length);
    while (bytes.length >= ENVELOPE_HEADER_BYTES) {
      const end = ENVELOPE_HEADER_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(1);
      if (bytes.length < end) break;
      const json = this.#decoder.decode(bytes.subarray(ENVELOPE_HEADER_BYTES, end));
      yield { flags: bytes[0], message: JSON.parse(json) };
      bytes = bytes.subarray(end);
    }
    this.#bytes = bytes;
  }
}

/** @param {object} message */
function encodeEnvelope(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = new Uint8Array(ENVELOPE_HEADER_BYTES + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, ENVELOPE_HEADER_BYTES);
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
function unreachableMessage(url) {
  const page = globalThis.location;
  const isAbsolute = /^https?:/i.test(url);
  if (!page || !isAbsolute || url.startsWith(`${page.origin}/`)) return UNREACHABLE;
  return `${UNREACHABLE}, or was started without --allow-origin ${page.origin}`;
}

// Not crypto.randomUUID, which a page served over plain HTTP does not have.
function newRequestId() {
  return [Date.now(), Math.random(), Math.random()].map((part) => part.toString(36)).join("-");
}

/**
 * Resolves early if `signal` aborts.
 * @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>}
 */
function sleep(ms, signal) {
  if (ms <= 0 || signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}
