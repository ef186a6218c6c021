#include "api/handlers/query_handler.h"

#include <algorithm>
#include <ranges>

#include "codec/encode.h"
#include "codec/encode_map.h"
#include "codec/page.h"
#include "codec/problems/direction_problems.h"
#include "sim/lookahead.h"

namespace belfry::api {
namespace {

using BytesAdded = std::optional<size_t>;

// Judging one plan for one NPC counts as this many bytes of a page, which bounds a page's time.
constexpr size_t kBytesPerPlanJudged = 64;

// The items of a sorted list from `start` on.
template <typename Range, typename Key>
auto ItemsFrom(const Range& sorted, const std::string& start, Key key) {
  return std::ranges::subrange(std::ranges::lower_bound(sorted, start, {}, key), sorted.end());
}

const std::string& RecordIdOf(const engine::DirectionTable::Record& record) {
  return record.key.id;
}

size_t AddMarker(const sim::ScheduleContext& context, sim::MarkerIndex index,
                 v1::GetMapResponse& map) {
  const sim::World& world = context.world();
  const content::Marker& marker = world.markers[index];
  v1::Marker& out = *map.add_markers();
  out.set_id(marker.id);
  codec::Encode(world, marker.at, *out.mutable_position());
  out.set_facing_deg(marker.facing);
  out.set_data_json(marker.data);
  out.set_zone(marker.zone);
  out.set_generated(marker.generated);
  out.set_queue(marker.queue);
  for (const content::Seat& seat : marker.seats) codec::Encode(world, seat, *out.add_seats());
  codec::Fill(out.mutable_animals(), context.AnimalsAt(index));
  return out.ByteSizeLong();
}

size_t AddRoadsFrom(const sim::World& world, sim::MarkerIndex index, v1::GetMapResponse& map) {
  size_t bytes = 0;
  for (const content::Road& road :
       std::ranges::equal_range(world.roads, index, {}, &content::Road::from)) {
    v1::Road& out = *map.add_roads();
    codec::Encode(world, road, out);
    bytes += out.ByteSizeLong();
  }
  return bytes;
}

size_t AddRoom(const sim::World& world, const content::Room& room, v1::ListRoomsResponse& list) {
  v1::Room& out = *list.add_rooms();
  codec::Encode(world, room, out);
  return out.ByteSizeLong();
}

size_t AddFlag(const sim::ScheduleContext& context, sim::FlagIndex index,
               v1::ListFlagsResponse& list) {
  const sim::World& world = context.world();
  v1::Flag& out = *list.add_flags();
  out.set_name(world.flags[index]);
  out.set_on(context.IsOn(index));
  out.set_is_public(std::ranges::binary_search(world.public_flags, index));
  out.set_scheduled(world.ScheduleOf(index) != nullptr);
  out.set_overridden(out.scheduled() && context.IsOverridden(index));
  return out.ByteSizeLong();
}

}  // namespace

v1::GetClockResponse QueryHandler::GetClock() const {
  v1::GetClockResponse response;
  *response.mutable_clock() = shard_clock_.Encode();
  codec::Encode(simulation_.world().calendar, simulation_.now(), *response.mutable_date());
  return response;
}

absl::StatusOr<v1::GetMapResponse> QueryHandler::GetMap(const v1::GetMapRequest& request) const {
  const sim::World& world = simulation_.world();
  codec::RequestReader read(world);
  codec::Page page(read, request);
  if (!read.ok()) return read.status();

  v1::GetMapResponse response;
  response.set_world_id(world.id);
  response.set_data_json(world.data);
  response.set_earshot_mm(world.tuning.earshot_mm);
  v1::Calendar& calendar = *response.mutable_calendar();
  codec::Fill(calendar.mutable_seasons(), world.calendar.seasons);
  calendar.set_days_per_season(world.calendar.days_per_season);
  codec::Fill(calendar.mutable_weekdays(), world.calendar.weekdays);
  const auto id = &content::Marker::id;
  response.set_next_page_token(
      page.Fill(ItemsFrom(world.markers, page.start(), id), id, [&](const content::Marker& marker) {
        const sim::MarkerIndex index = &marker - world.markers.data();
        return AddMarker(simulation_.context(), index, response) +
               AddRoadsFrom(world, index, response);
      }));
  return response;
}

absl::StatusOr<v1::ListRoomsResponse> QueryHandler::ListRooms(
    const v1::ListRoomsRequest& request) const {
  const sim::World& world = simulation_.world();
  codec::RequestReader read(world);
  codec::Page page(read, request);
  if (!read.ok()) return read.status();

  v1::ListRoomsResponse response;
  const auto id = &content::Room::id;
  response.set_next_page_token(
      page.Fill(ItemsFrom(world.rooms.all(), page.start(), id), id,
                [&](const content::Room& room) { return AddRoom(world, room, response); }));
  return response;
}

absl::StatusOr<v1::GetNpcResponse> QueryHandler::GetNpc(const v1::GetNpcRequest& request) const {
  codec::RequestReader read(simulation_.world());
  const sim::NpcIndex npc = read.Npc("npc_id", request.npc_id(), simulation_);
  if (!read.ok()) return read.status();

  v1::GetNpcResponse response;
  codec::Encode(simulation_, npc, *response.mutable_npc());
  *response.mutable_clock() = shard_clock_.Encode();
  if (const std::optional<base::GameTime> set_off = sim::SetOffTime(simulation_, npc)) {
    response.set_set_off_ms(base::ToMillis(*set_off));
  }
  response.set_routine_id(simulation_.world().routines[simulation_.npc(npc).routine].id);
  return response;
}

absl::StatusOr<v1::ListNpcsResponse> QueryHandler::ListNpcs(
    const v1::ListNpcsRequest& request) const {
  codec::RequestReader read(simulation_.world());
  codec::Page page(read, request);
  read.Require(v1::NpcState_IsValid(request.state()), "state", "is not a known state");
  read.Require(v1::Driver_IsValid(request.driver()), "driver", "is not a known driver");
  const bool any_state = request.state() == v1::NPC_STATE_UNSPECIFIED;
  const bool any_driver = request.driver() == v1::DRIVER_UNSPECIFIED;
  const bool any_place = request.place().empty();
  const sim::MarkerIndex place = any_place ? 0 : read.Marker("place", request.place());
  if (!read.ok()) return read.status();

  v1::ListNpcsResponse response;
  *response.mutable_clock() = shard_clock_.Encode();
  const sim::Roster& roster = simulation_.roster();
  const auto id = [&](sim::NpcIndex index) { return roster.IdOf(index); };
  response.set_next_page_token(page.Fill(
      ItemsFrom(roster.by_id(), page.start(), id), id, [&](sim::NpcIndex index) -> BytesAdded {
        const sim::Npc& npc = simulation_.npc(index);
        if (!any_state && codec::Encode(npc.state) != request.state()) return std::nullopt;
        if (!any_driver && codec::Encode(npc.driver) != request.driver()) return std::nullopt;
        if (!any_place && npc.place.marker != place) return std::nullopt;
        if (request.away() && !npc.away()) return std::nullopt;
        v1::Npc& out = *response.add_npcs();
        codec::Encode(simulation_, index, out);
        return out.ByteSizeLong();
      }));
  return response;
}

absl::StatusOr<v1::ListFlagsResponse> QueryHandler::ListFlags(
    const v1::ListFlagsRequest& request) const {
  const std::vector<std::string>& flags = simulation_.world().flags;
  codec::RequestReader read(simulation_.world());
  codec::Page page(read, request);
  if (!read.ok()) return read.status();

  v1::ListFlagsResponse response;
  response.set_next_page_token(page.Fill(ItemsFrom(flags, page.start(), std::identity()),
                                         std::identity(), [&](const std::string& name) {
                                           return AddFlag(simulation_.context(),
                                                          &name - flags.data(), response);
                                         }));
  return response;
}

absl::StatusOr<v1::ListOrdersResponse> QueryHandler::ListOrders(
    const v1::ListOrdersRequest& request) const {
  codec::RequestReader read(simulation_.world());
  codec::Page page(read, request);
  const std::string npc_id = read.OptionalText("npc_id", request.npc_id());
  if (!read.ok()) return read.status();

  v1::ListOrdersResponse response;
  response.set_next_page_token(page.Fill(
      direction_table_.From(engine::DirectionTable::Kind::kOrder, page.start()), RecordIdOf,
      [&](const engine::DirectionTable::Record& record) -> BytesAdded {
        auto order = engine::BodyOf<v1::Order>(record);
        if (!npc_id.empty() && std::ranges::count(order.npc_ids(), npc_id) == 0)
          return std::nullopt;
        codec::FindProblems(simulation_, record.serial, order);
        const size_t bytes = std::max(
            order.ByteSizeLong(), kBytesPerPlanJudged * order.npc_ids_size() * order.plans_size());
        *response.add_orders() = std::move(order);
        return bytes;
      }));
  return response;
}

absl::StatusOr<v1::ListRaidsResponse> QueryHandler::ListRaids(
    const v1::ListRaidsRequest& request) const {
  codec::RequestReader read(simulation_.world());
  codec::Page page(read, request);
  if (!read.ok()) return read.status();

  v1::ListRaidsResponse response;
  response.set_next_page_token(
      page.Fill(direction_table_.From(engine::DirectionTable::Kind::kRaid, page.start()),
                RecordIdOf, [&](const engine::DirectionTable::Record& record) {
                  v1::Raid& raid = *response.add_raids() = engine::BodyOf<v1::Raid>(record);
                  codec::FindProblems(simulation_.world(), raid);
                  return raid.ByteSizeLong();
                }));
  return response;
}

}  // namespace belfry::api
