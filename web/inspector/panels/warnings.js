// Lists the `belfry check` warnings for the running content, with a button to show each example.

import { ShardError } from "../../belfry.js";
import { byId, make, setText } from "../util/dom.js";
import { formatNumber } from "../util/format.js";
import { makeCitation } from "./references.js";

/** @import { MapView } from "../map/map-view.js" */
/** @import { Store } from "../state/store.js" */
/**
 * @typedef {{code?: string, message: string, source?: {file: string, line: number},
 *   npcId?: string, timeMs?: string, flags?: string[]}} Warning
 */

const PAGE_SIZE = 50;
// The first call waits for the content to be checked.
const TIMEOUT_MS = 300_000;

/** @param {Store} store @param {MapView} map */
export function initWarnings(store, map) {
  const list = byId("warnings");
  const note = byId("warnings-note");
  const more = byId("warnings-more");
  let fetching = new AbortController();

  async function fetchPage(pageToken = "") {
    fetching.abort();
    const { signal } = (fetching = new AbortController());
    more.hidden = true;
    try {
      const request = { pageSize: PAGE_SIZE, pageToken };
      const options = { signal, timeoutMs: TIMEOUT_MS };
      const page = await store.shard.call("AdminService/ListWarnings", request, options);
      if (!pageToken) list.replaceChildren();
      list.append(...(page.warnings ?? []).map(makeWarning));
      setText(byId("warnings-count"), page.totalCount ? formatNumber(page.totalCount) : "");
      setText(note, page.totalCount ? "" : "The check finds nothing wrong.");
      setMoreButton("Show more", page.nextPageToken);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ShardError)) throw error;
      setText(note, error.message);
      setMoreButton("Try again", "");
    }
  }

  /** @param {string} label @param {string | undefined} pageToken */
  function setMoreButton(label, pageToken) {
    more.hidden = pageToken === undefined;
    setText(more, label);
    more.onclick = () => fetchPage(pageToken);
  }

  /** @param {Warning} warning */
  function showExample({ npcId, timeMs, flags: flagsOn = [] }) {
    const differing = store.directorState.flags.filter(
      ({ name, on = false, scheduled }) => flagsOn.includes(name) !== (on && !scheduled),
    );
    if (timeMs !== undefined || flagsOn.length > 0) {
      store.showPreview({
        timeMs: Number(timeMs ?? store.shownTime()),
        flags: new Map(differing.map(({ name }) => [name, flagsOn.includes(name)])),
      });
    }
    if (npcId && store.npcs.has(npcId)) map.showNpc(npcId);
  }

  /** @param {Warning} warning */
  function makeWarning(warning) {
    const { code, message, source, npcId, timeMs } = warning;
    const hasExample = Boolean(npcId) || timeMs !== undefined;
    return make(
      "li",
      { className: "card" },
      make("b", {}, code),
      hasExample &&
        make("button", { className: "link", onclick: () => showExample(warning) }, "Show"),
      make("p", {}, message),
      source && makeCitation(source),
    );
  }

  store.on(["worldMap"], () => fetchPage());
}
