// How the selected NPC feels about a player whom the user names.

import { ShardError } from "../../belfry.js";
import { byId, make } from "../util/dom.js";
import { poll } from "../util/poll.js";

/** @import { Store } from "../state/store.js" */

const POLL_MS = 1000;

/** @param {Store} store */
export function initFeelings(store) {
  const player = byId("player", HTMLInputElement);
  const output = byId("feelings");

  /** @param {string} npcId @param {string} playerId */
  async function fetchFeelings(npcId, playerId) {
    try {
      const reply = await store.shard.call("WorldService/GetRelationship", {
        npcId,
        playerId,
      });
      const { demeanour, feelings: { trust = 0, fear = 0, intimacy = 0 } = {} } =
        reply.relationship;
      const scales = `trust ${trust} · fear ${fear} · intimacy ${intimacy}`;
      return [make("em", {}, demeanour), make("small", {}, scales)];
    } catch (error) {
      if (!(error instanceof ShardError)) throw error;
      return [make("small", { className: "error" }, error.message)];
    }
  }

  const refresh = poll(async () => {
    const [npcId, playerId] = [store.selectedId, player.value];
    if (!npcId || !playerId || !store.view.live) return;
    const lines = await fetchFeelings(npcId, playerId);
    const stillWanted = npcId === store.selectedId && playerId === player.value;
    const text = lines.map((line) => line.textContent).join("");
    if (stillWanted && text !== output.textContent) output.replaceChildren(...lines);
  }, POLL_MS);

  function reset() {
    output.replaceChildren();
    refresh();
  }
  player.oninput = reset;
  store.on(["selection"], reset);
}
