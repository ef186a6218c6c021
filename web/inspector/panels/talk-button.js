// Talks to the selected NPC as a player would, until the user ends it or selects another.

import { readNpc, ShardError } from "../../belfry.js";
import { byId, setText } from "../util/dom.js";
import { humanize } from "../util/format.js";

/** @import { Npc, Shard, Talk } from "../../belfry.js" */
/** @import { Store } from "../state/store.js" */

const PLAYER_ID = "inspector";
const MAX_ATTEMPTS = 4;

/** @param {Store} store */
export function initTalkButton(store) {
  const button = byId("talk");
  /** @type {Talk | null} */
  let talk = null;
  let beginning = false;
  /** @type {Npc | undefined} The NPC's state when it refused, while the refusal is shown. */
  let refusingNpc;

  /** @param {string} note */
  function render(note) {
    refusingNpc = undefined;
    setText(button, talk ? "End talk" : "Talk");
    button.classList.toggle("in-talk", talk !== null);
    setText(byId("talk-note"), note);
  }

  /** @param {Talk} begun */
  async function trackTalk(begun) {
    if (begun.npcId !== store.selectedId) return void begun.end();
    talk = begun;
    render("");
    const why = await begun.ended;
    if (talk !== begun) return;
    talk = null;
    render(why === "released" ? "" : `The talk has ended: ${humanize(why)}.`);
  }

  button.onclick = async () => {
    if (talk) return void talk.end();
    if (beginning) return;
    beginning = true;
    const npcId = store.selectedId;
    try {
      trackTalk(await beginTalkAtNpc(store.shard, npcId));
    } catch (error) {
      if (!(error instanceof ShardError)) throw error;
      if (npcId !== store.selectedId) return;
      render(error.message);
      refusingNpc = store.npcs.get(npcId);
    } finally {
      beginning = false;
    }
  };

  store.on(["jump", "reconnection"], () => render(""));
  store.on(["npcs"], () => {
    if (refusingNpc && refusingNpc !== store.npcs.get(refusingNpc.id)) render("");
  });
  store.on(["selection"], () => {
    if (talk?.npcId === store.selectedId) return;
    talk?.end();
    talk = null;
    render("");
  });
}

/**
 * Begins a talk from the NPC's position. Retries, since on a fast clock the NPC may have moved out
 * of range.
 * @param {Shard} shard @param {string} npcId
 */
async function beginTalkAtNpc(shard, npcId) {
  for (let tries = 1; ; tries++) {
    const { activity } = readNpc((await shard.call("WorldService/GetNpc", { npcId })).npc);
    try {
      return await shard.talk({ npcId, playerId: PLAYER_ID, playerPosition: activity.position });
    } catch (error) {
      const outOfRange =
        error instanceof ShardError && /^(OUT_OF_EARSHOT|THROUGH_WALL)$/.test(error.reason);
      if (!outOfRange || tries === MAX_ATTEMPTS) throw error;
    }
  }
}
