// The inspector: a page that shows and directs the shard which serves it.

import { showCensus } from "./census.js";
import { showClock } from "./clock.js";
import { showOrders, showRaids } from "./directing.js";
import { showFeelings } from "./feelings.js";
import { showFlags } from "./flags.js";
import { Inspection } from "./inspection.js";
import { showNotices } from "./notices.js";
import { showNpcPanel } from "./npc-panel.js";
import { Outlook } from "./outlook.js";
import { offerScrubbing } from "./scrubber.js";
import { offerSearch } from "./search.js";
import { heedShortcuts } from "./shortcuts.js";
import { shardAt } from "./sign-in.js";
import { offerTalk } from "./talk-button.js";
import { showTimeline } from "./timeline.js";
import { TownMap } from "./town-map.js";
import { showWarnings } from "./warnings.js";

const inspection = new Inspection(shardAt(new URL(".", location.href).href));
const outlook = new Outlook(inspection);
const map = new TownMap(inspection, outlook);

showNotices(inspection);
showClock(inspection);
showCensus(inspection, outlook);
offerSearch(inspection, map);
showTimeline(inspection, outlook, map);
offerScrubbing(inspection, outlook);
showNpcPanel(inspection, outlook, map);
showFeelings(inspection);
offerTalk(inspection);
showFlags(inspection);
showOrders(inspection);
showRaids(inspection);
showWarnings(inspection, map);
heedShortcuts(inspection);

requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  inspection.tell("frame");
});
