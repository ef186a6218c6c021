// The inspector: a page that shows and directs the shard which serves it.

import { initOrders } from "./directing/orders.js";
import { initRaids } from "./directing/raids.js";
import { ForecastCache } from "./forecast/forecast-cache.js";
import { initLegend } from "./map/legend.js";
import { MapView } from "./map/map-view.js";
import { initClock } from "./page/clock.js";
import { dropStrayDoubleClicks } from "./page/double-clicks.js";
import { restoreLostFocus } from "./page/focus.js";
import { initShortcuts } from "./page/shortcuts.js";
import { createShardClient } from "./page/sign-in.js";
import { initStatus } from "./page/status.js";
import { initFeelings } from "./panels/feelings.js";
import { initFlags } from "./panels/flags.js";
import { initNpcPanel } from "./panels/npc-panel.js";
import { initTalkButton } from "./panels/talk-button.js";
import { initWarnings } from "./panels/warnings.js";
import { initWays } from "./panels/ways.js";
import { initSearch } from "./search/search-box.js";
import { Store } from "./state/store.js";
import { initScrubber } from "./timeline/scrubber.js";
import { initTimeline } from "./timeline/timeline.js";

const store = new Store(createShardClient(new URL(".", location.href).href));
const forecasts = new ForecastCache(store);
const map = new MapView(store, forecasts);

initStatus(store);
initClock(store);
initLegend(store, forecasts);
initSearch(store, map);
initTimeline(store, forecasts, map);
initScrubber(store, forecasts);
initNpcPanel(store, forecasts, map);
initFeelings(store);
initTalkButton(store);
initFlags(store);
initWays(store, map);
initOrders(store, map);
initRaids(store, map);
initWarnings(store, map);
initShortcuts(store);
restoreLostFocus(store);
dropStrayDoubleClicks();

requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  store.emit("frame");
});
