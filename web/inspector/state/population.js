// Every NPC of the shard: those in the page's watch, and those who are away, whom no watch has.

import { readNpc } from "../../belfry.js";
import { poll } from "../util/poll.js";
import { Roster } from "./roster.js";

/** @import { Changes, Npc } from "../../belfry.js" */
/** @import { Store } from "./store.js" */

const RETRY_MS = 1000;

export class Population {
  /** @type {Map<string, Npc>} */
  npcs = new Map();

  #store;
  #onListed;
  /** @type {Map<string, Npc>} Those who have left the watch, and may be away or removed. */
  #unconfirmed = new Map();
  #stale = true;
  #refresh = poll(() => this.#listAway(), RETRY_MS);

  /**
   * @param {Store} store
   * @param {(rosterChanged: boolean) => void} onListed Called when those who are away are updated.
   */
  constructor(store, onListed) {
    this.#store = store;
    this.#onListed = onListed;
  }

  /** An NPC stays in it while it goes away and comes back. */
  makeRoster() {
    return new Roster(new Map([...this.npcs, ...this.#unconfirmed]));
  }

  /** Takes in a message of the watch, and returns whether anyone is new. @param {Changes} changes */
  apply({ entered, changed, left, jumped, mapChanged }) {
    const anyNew = entered.some(({ id }) => !this.npcs.get(id)?.activity.away);
    for (const npc of left) {
      this.npcs.delete(npc.id);
      this.#unconfirmed.set(npc.id, npc);
    }
    for (const npc of [...entered, ...changed]) {
      this.npcs.set(npc.id, npc);
      this.#unconfirmed.delete(npc.id);
    }
    if (this.#stale || left.length > 0 || jumped || mapChanged) this.#invalidate();
    return anyNew;
  }

  /**
   * The watch says nothing of an NPC that is spawned or removed while it is away.
   * @param {number} count How many NPCs the shard has.
   */
  checkCount(count) {
    if (count !== this.npcs.size) this.#invalidate();
  }

  #invalidate() {
    this.#stale = true;
    this.#refresh();
  }

  async #listAway() {
    const { shard, view } = this.#store;
    if (!this.#stale || !view.live) return;
    this.#stale = false;
    const wereAway = [...this.npcs.values()].filter(({ activity }) => activity.away);
    const asked = [...wereAway, ...this.#unconfirmed.values()];
    const listed = await shard
      .list("AdminService/ListNpcs", "npcs", { away: true })
      .catch((error) => {
        this.#stale = true;
        throw error;
      });
    const away = listed.map(readNpc).filter(({ id }) => !view.npcs.has(id));
    if (away.length > 0 || asked.length > 0) this.#onListed(this.#setAway(away, asked));
  }

  /**
   * Returns whether anyone has been added, renamed or removed.
   * @param {Npc[]} away @param {Npc[]} asked Those who were not in the watch at the request.
   */
  #setAway(away, asked) {
    /** @param {string} id */
    const known = (id) => this.npcs.get(id) ?? this.#unconfirmed.get(id);
    const anyNew = away.some(({ id, name }) => known(id)?.name !== name);
    for (const npc of away) {
      this.npcs.set(npc.id, npc);
      this.#unconfirmed.delete(npc.id);
    }
    const removed = asked.filter((npc) => known(npc.id) === npc);
    for (const { id } of removed) {
      this.npcs.delete(id);
      this.#unconfirmed.delete(id);
    }
    return anyNew || removed.length > 0;
  }
}
