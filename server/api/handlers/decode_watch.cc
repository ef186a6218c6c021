#include "api/handlers/decode_watch.h"

#include <utility>

namespace belfry::api {

watch::WatchOptions ReadWatchOptions(codec::RequestReader& read, const v1::WatchRequest& request,
                                     const sim::Roster& roster) {
  watch::WatchOptions options{.interest = read.Area("area", request.area()),
                              .compact = request.compact()};
  const double hz = request.positions_hz();
  read.Require(hz == 0 || (hz >= 0.1 && hz <= 20), "positions_hz", "must be 0, or from 0.1 to 20");
  read.Require(std::cmp_less_equal(request.held_npc_ids_size(), codec::kMaxListed), "held_npc_ids",
               "must be at most 10,000");
  for (const std::string& id : request.held_npc_ids()) read.AnyId("held_npc_ids", id);
  if (!read.ok()) return options;

  if (hz > 0)
    options.positions_every = duration_cast<base::RealDuration>(std::chrono::seconds(1) / hz);
  for (const std::string& id : request.held_npc_ids()) {
    if (const std::optional<sim::NpcIndex> npc = roster.Find(id)) options.held.push_back(*npc);
  }
  return options;
}

watch::EventFilter ReadEventFilter(codec::RequestReader& read, const v1::EventFilter& filter) {
  for (const int kind : filter.kinds()) {
    read.Require(v1::EventKind_IsValid(kind) && kind != v1::EVENT_KIND_UNSPECIFIED, "filter.kinds",
                 "has one that is not a known kind");
  }
  read.Count("filter.npc_ids", filter.npc_ids_size(), 0, codec::kMaxListed);
  read.Count("filter.markers", filter.markers_size(), 0, codec::kMaxListed);
  for (const std::string& id : filter.npc_ids()) read.AnyId("filter.npc_ids", id);
  for (const std::string& id : filter.markers()) read.Text("filter.markers", id);
  if (!read.ok()) return {};
  return {{filter.kinds().begin(), filter.kinds().end()},
          {filter.npc_ids().begin(), filter.npc_ids().end()},
          {filter.markers().begin(), filter.markers().end()},
          filter.hops()};
}

}  // namespace belfry::api
