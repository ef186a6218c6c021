#include "shard/queries.h"

#include <algorithm>

#include "shard/arguments.h"
#include "watch/describe.h"

namespace belfry::shard {
namespace {

// So that a filter which matches nothing does not hold up the loop.
constexpr size_t kMostReadPerPage = 100'000;

// Goes through `sorted` from the id `start` until a page is full, and returns the next page's
// token. `add` is given an index, and returns the message that it added for it, or null.
template <typename Record, typename Add>
std::string FillPage(const std::vector<Record>& sorted, const std::string& start, int page_size,
                     Add add) {
  size_t index = std::ranges::lower_bound(sorted, start, {}, &Record::id) - sorted.begin();
  const size_t end = std::min(sorted.size(), index + kMostReadPerPage);
  for (size_t bytes = 0; index < end && page_size > 0 && bytes < watch::kMaxBytesPerMessage;) {
    if (const google::protobuf::Message* added = add(index++)) {
      bytes += added->ByteSizeLong();
      --page_size;
    }
  }
  return index < sorted.size() ? PageToken(sorted[index].id) : "";
}

}  // namespace

absl::StatusOr<v1::GetMapResponse> GetMap(const sim::World& world,
                                          const v1::GetMapRequest& request) {
  Arguments read(world);
  const int page_size = read.PageSize(request.page_size());
  const std::string start = read.PageStart(request.page_token());
  if (!read.ok()) return read.status();

  v1::GetMapResponse response;
  response.set_world_id(world.id);
  response.set_data_json(world.data);
  response.set_next_page_token(FillPage(world.markers, start, page_size, [&](size_t index) {
    const content::Marker& marker = world.markers[index];
    v1::Marker* out = response.add_markers();
    out->set_id(marker.id);
    watch::Describe(world, marker.at, *out->mutable_position());
    out->set_facing_deg(marker.facing);
    out->set_data_json(marker.data);
    return out;
  }));
  return response;
}

absl::StatusOr<v1::GetNpcResponse> GetNpc(const sim::Simulation& simulation, const v1::Clock& clock,
                                          const v1::GetNpcRequest& request) {
  Arguments read(simulation.world());
  const sim::NpcIndex npc = read.Npc("npc_id", request.npc_id());
  if (!read.ok()) return read.status();

  v1::GetNpcResponse response;
  watch::Describe(simulation, npc, *response.mutable_npc());
  *response.mutable_clock() = clock;
  if (const std::optional<sim::GameTime> set_off = simulation.SetOffTime(npc)) {
    response.set_set_off_ms(content::ToMillis(*set_off));
  }
  return response;
}

absl::StatusOr<v1::ListNpcsResponse> ListNpcs(const sim::Simulation& simulation,
                                              const v1::Clock& clock,
                                              const v1::ListNpcsRequest& request) {
  const sim::World& world = simulation.world();
  Arguments read(world);
  const int page_size = read.PageSize(request.page_size());
  const std::string start = read.PageStart(request.page_token());
  read.Require(v1::NpcState_IsValid(request.state()), "state", "is not a known state");
  const bool any_state = request.state() == v1::NPC_STATE_UNSPECIFIED;
  const bool any_place = request.place().empty();
  const sim::MarkerIndex place = any_place ? 0 : read.Marker("place", request.place());
  if (!read.ok()) return read.status();

  v1::ListNpcsResponse response;
  *response.mutable_clock() = clock;
  response.set_next_page_token(
      FillPage(world.npcs, start, page_size, [&](sim::NpcIndex index) -> v1::Npc* {
        const sim::Npc& npc = simulation.npc(index);
        if (!any_state && watch::Describe(npc.state) != request.state()) return nullptr;
        if (!any_place && npc.place.marker != place) return nullptr;
        v1::Npc* out = response.add_npcs();
        watch::Describe(simulation, index, *out);
        return out;
      }));
  return response;
}

}  // namespace belfry::shard
