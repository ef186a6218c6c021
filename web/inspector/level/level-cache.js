// Fetches the ground, tiles and pictures of the levels that are shown, and hands them to the worker.

import { ShardError } from "../../belfry.js";
import { palette } from "../map/palette.js";
import { WorkerClient, WorkerError } from "./worker-client.js";

/** @import { Tiles } from "../../belfry.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Space } from "../state/world-map.js" */
/** @import { Area, LevelSummary, Look } from "./worker/main.js" */
/**
 * @typedef {LevelSummary & {id: number, missingPictures: string[],
 *   picturedGates: Set<string>}} LoadedLevel
 * @typedef {object} Entry
 * @property {Space} [fetchedFor] The space that was last fetched, or is being.
 * @property {boolean} loading
 * @property {LoadedLevel} [level] After a reload, the old one until the new one has come.
 * @property {string} error
 */

// More than the map and its insets show at once.
const MAX_LEVELS = 8;
// A browser allows six connections to a host, and the page needs some for other calls.
const PICTURES_AT_ONCE = 3;
const RETRY_MS = 2000;

export class LevelCache {
  #store;
  #worker = new WorkerClient();
  /** @type {Map<string, Entry>} By space, with the one that was used longest ago first. */
  #entries = new Map();
  #lastId = 0;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    store.on(["world"], () => [...this.#entries.keys()].forEach((id) => this.#evict(id)));
  }

  /**
   * What there is so far of a space's level. A "level" event follows each change.
   * @param {Space} space
   * @returns {Entry}
   */
  get(space) {
    const entry = this.#entries.get(space.id) ?? { loading: false, error: "" };
    if (!space.level) return { loading: false, error: "" };
    this.#entries.delete(space.id);
    this.#entries.set(space.id, entry);
    if (this.#entries.size > MAX_LEVELS) this.#evict([...this.#entries.keys()][0]);
    if (entry.fetchedFor !== space && !entry.loading) this.#refresh(entry, space);
    return entry;
  }

  /** @param {LoadedLevel} level @param {Area} area @param {Look} look */
  paint({ id }, area, look) {
    return this.#worker.call("paint", id, area, look);
  }

  /** @param {string} spaceId */
  #evict(spaceId) {
    this.#unload(this.#entries.get(spaceId)?.level);
    this.#entries.delete(spaceId);
  }

  /** @param {LoadedLevel | undefined} level */
  #unload(level) {
    if (level) this.#worker.call("unload", level.id);
  }

  /** @param {Entry} entry @param {Space} space */
  async #refresh(entry, space) {
    Object.assign(entry, { fetchedFor: space, loading: true });
    try {
      const level = await this.#load(space);
      this.#unload(this.#entries.get(space.id) === entry ? entry.level : level);
      Object.assign(entry, { level, error: "" });
    } catch (error) {
      if (!(error instanceof ShardError || error instanceof WorkerError)) throw error;
      entry.error = error.message;
      setTimeout(() => {
        entry.fetchedFor = undefined;
        this.#store.emit("level");
      }, RETRY_MS);
    } finally {
      entry.loading = false;
      this.#store.emit("level");
    }
  }

  /** @param {Space} space @returns {Promise<LoadedLevel>} */
  async #load({ id: space, level, bounds, projection }) {
    const { shard } = this.#store;
    const ground = await shard.ground(space);
    const tiles = level?.hasTiles ? await shard.tiles(space) : null;
    const { pictures, missingPictures } = await this.#fetchPictures(tiles);
    const id = ++this.#lastId;
    const data = { ground, tiles, pictures, bounds: level?.bounds ?? bounds, projection };
    const summary = await this.#worker.call("load", id, { ...data, colours: palette });
    for (const picture of pictures.values()) picture.close();
    const picturedGates = new Set(tiles?.sprites.flatMap(({ gateId }) => gateId || []));
    return { ...summary, id, missingPictures, picturedGates };
  }

  /** @param {Tiles | null} tiles */
  async #fetchPictures(tiles) {
    /** @type {Map<number, ImageBitmap>} */
    const pictures = new Map();
    if (!tiles) return { pictures, missingPictures: [] };
    const sprites = tiles.sprites.filter(({ fillRgb }) => fillRgb === undefined);
    const files = new Map(sprites.map(({ picture, file }) => [picture, file]));
    const queue = files.keys();
    const fetchRest = async () => {
      for (const number of queue) {
        const blob = await this.#store.shard.picture(number, tiles.version);
        // A file that the browser cannot decode counts as missing.
        const options = /** @type {const} */ ({ colorSpaceConversion: "none" });
        const bitmap = blob && (await createImageBitmap(blob, options).catch(() => null));
        if (bitmap) pictures.set(number, bitmap);
      }
    };
    await Promise.all(Array.from({ length: PICTURES_AT_ONCE }, fetchRest));
    const missing = [...files].filter(([number]) => !pictures.has(number));
    return { pictures, missingPictures: missing.map(([, file]) => file) };
  }
}
