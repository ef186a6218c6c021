#include "api/handlers/levels/route_handler.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/handlers/decode_flags.h"
#include "codec/encode.h"
#include "codec/levels/index_page.h"
#include "codec/request_reader.h"
#include "sim/schedule/planner.h"

namespace belfry::api {
namespace {

// The time and the flags under which a request asks.
struct Conditions {
  base::GameTime time;
  std::vector<sim::FlagIndex> toggled;
};

template <typename Request>
Conditions ReadConditions(codec::RequestReader& read, const Request& request,
                          const sim::ScheduleContext& context, base::GameTime now) {
  return {request.has_time_ms() ? base::FromMillis(read.Millis("time_ms", request.time_ms())) : now,
          ReadToggledFlags(read, request.flags(), context)};
}

// A copy with only these NPCs, and with the flags toggled.
sim::ScheduleContext Under(const Conditions& conditions, const sim::ScheduleContext& present,
                           std::span<const sim::NpcIndex> npcs) {
  sim::ScheduleContext context(present, npcs);
  for (const sim::FlagIndex flag : conditions.toggled) context.SetFlag(flag, !present.IsOn(flag));
  return context;
}

// A marker may be in any zone, since every shard has the whole map.
nav::Spot ReadRouteEnd(codec::RequestReader& read, const std::string& field,
                       const v1::RouteEnd& end) {
  if (end.has_point()) return {nav::kNoMarker, read.Point(field + ".point", end.point())};
  if (const std::optional<sim::MarkerIndex> marker = read.world().FindMarker(end.marker()))
    return {*marker, read.world().markers[*marker].at};
  read.Require(end.has_marker(), field, "must be a marker or a point");
  read.Marker(field + ".marker", end.marker());
  return {};
}

}  // namespace

absl::StatusOr<v1::ListWaysResponse> RouteHandler::ListWays(const v1::ListWaysRequest& request,
                                                            base::GameTime now) {
  const sim::World& world = context_.world();
  codec::RequestReader read(world);
  const codec::IndexPage page(read, request, world.closables.size());
  const Conditions conditions = ReadConditions(read, request, context_, now);
  if (!read.ok()) return read.status();

  const sim::ScheduleContext context = Under(conditions, context_, {});
  const content::Date date = world.calendar.DateOf(conditions.time);
  const codec::WayEncoder& ways = ways_.Of(context_.shared_world());
  v1::ListWaysResponse response;
  response.set_next_page_token(page.Fill([&](size_t index) {
    v1::Way& out = *response.add_ways();
    ways.Encode(index, out);
    out.set_open(context.Holds(world.closables[index].when, date));
    return out.ByteSizeLong();
  }));
  return response;
}

absl::StatusOr<v1::FindRouteResponse> RouteHandler::Find(const v1::FindRouteRequest& request,
                                                         base::GameTime now) {
  const sim::World& world = context_.world();
  codec::RequestReader read(world);
  const nav::Spot from = ReadRouteEnd(read, "from", request.from());
  const nav::Spot to = ReadRouteEnd(read, "to", request.to());
  const Conditions conditions = ReadConditions(read, request, context_, now);
  std::vector<sim::NpcIndex> npcs;
  if (!request.npc_id().empty())
    npcs.push_back(read.Npc("npc_id", request.npc_id(), context_.roster()));
  read.Require(to.marker != nav::kNoMarker, "to", "must be a marker");
  if (!read.ok()) return read.status();

  const sim::ScheduleContext context = Under(conditions, context_, npcs);
  v1::FindRouteResponse response;
  response.set_time_ms(base::ToMillis(conditions.time));
  const std::optional<nav::Way> way = context.router().Find(nav::OriginFrom(from), to);
  if (!way) return response;
  const bool is_shared = way->course != nav::Course::kStraight && way->course != nav::Course::kOwn;
  const auto between =
      is_shared ? context.router().BestRoute(nav::OriginFrom(from), to) : way->own_route;
  nav::Route route;
  route.Add(from.point);
  if (between != nullptr) {
    for (const nav::Route::Step& step : between->steps) route.Add(step.point, step.door);
  }
  route.Add(to.point);
  for (const nav::Route::Step& step : route.steps) {
    v1::FindRouteResponse::Waypoint& out = *response.add_waypoints();
    codec::Encode(world, step.point, *out.mutable_position());
    out.set_door(step.door);
  }
  response.set_length_mm(way->length);
  if (!npcs.empty())
    response.set_duration_ms(
        sim::Planner(context, 0).WalkingTime(from, to, context.ClosureAt(conditions.time)).count());
  return response;
}

}  // namespace belfry::api
