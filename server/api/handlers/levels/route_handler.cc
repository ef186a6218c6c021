#include "api/handlers/levels/route_handler.h"

#include <absl/strings/str_format.h>

#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "api/handlers/decode_flags.h"
#include "codec/encode.h"
#include "codec/levels/index_page.h"
#include "codec/request_reader.h"
#include "sim/schedule/trip.h"

namespace belfry::api {
namespace {

constexpr size_t kMaxClosedWays = 100;
constexpr int64_t kMaxGoalOffGroundMm = 2000;

// The time and the flags under which a request asks.
class Conditions {
 public:
  template <typename Request>
  Conditions(codec::RequestReader& read, const Request& request,
             const sim::ScheduleContext& present, base::GameTime now)
      : time_(request.has_time_ms() ? base::FromMillis(read.Millis("time_ms", request.time_ms()))
                                    : now),
        present_(present) {
    const std::vector<sim::FlagChange> changes = ReadFlagChanges(read, request.flags());
    if (changes.empty() && time_ >= now && time_ < present.NextFlagChange()) return;
    sim::ScheduleContext& changed = changed_.emplace(present, std::span<const sim::NpcIndex>());
    changed.ChangeFlags(changes);
    changed.SetClock(time_);
  }

  base::GameTime time() const { return time_; }
  const sim::ScheduleContext& context() const { return changed_ ? *changed_ : present_; }

 private:
  base::GameTime time_;
  const sim::ScheduleContext& present_;
  std::optional<sim::ScheduleContext> changed_;
};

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

// Puts an end that is a point at the height of the ground there. Returns false if it is in a level
// and off the ground.
bool SnapToGround(const sim::World& world, nav::Spot& end) {
  const content::Level* level = world.LevelOf(end.point.space);
  if (end.marker != nav::kNoMarker || level == nullptr) return true;
  const std::optional<ground::Position> position = level->mesh->Locate(end.point);
  if (position) end.point = position->point;
  return position.has_value();
}

// With both ends, unless the goal is off the ground.
nav::Route WholeRoute(const base::Point& from, const nav::Route* between, const base::Point& to,
                      bool is_goal_on_ground) {
  nav::Route route;
  route.Add(from);
  if (between != nullptr) {
    for (const nav::Route::Step& step : between->steps) route.Add(step.point, step.door);
  }
  if (is_goal_on_ground) route.Add(to);
  return route;
}

// `markers` are those that the route passes, in order.
void EncodeWaypoints(const sim::World& world, const nav::Route& route,
                     std::span<const sim::MarkerIndex> markers, v1::FindRouteResponse& response) {
  for (const nav::Route::Step& step : route.steps) {
    v1::FindRouteResponse::Waypoint& out = *response.add_waypoints();
    codec::Encode(world, step.point, *out.mutable_position());
    out.set_door(step.door);
    // Several markers may share a point.
    while (!markers.empty() && world.markers[markers.front()].at == step.point) {
      out.set_marker(world.markers[markers.front()].id);
      markers = markers.subspan(1);
    }
  }
}

base::GameDuration TimeFor(const content::Traits& traits, const nav::Route& route) {
  if (traits.walk_mm_per_minute)
    return sim::TimeAtSpeed(route.steps.back().along, *traits.walk_mm_per_minute);
  return route.steps.size() == 1 ? base::GameDuration() : traits.travel;
}

}  // namespace

absl::StatusOr<v1::ListWaysResponse> RouteHandler::ListWays(const v1::ListWaysRequest& request,
                                                            base::GameTime now) {
  const sim::World& world = context_.world();
  codec::RequestReader read(world);
  const codec::IndexPage page(read, request, world.closables.size());
  const Conditions conditions(read, request, context_, now);
  if (!read.ok()) return read.status();

  const content::Date date = world.calendar.DateOf(conditions.time());
  const codec::WayEncoder& ways = ways_.Of(context_.shared_world());
  v1::ListWaysResponse response;
  response.set_next_page_token(page.Fill([&](size_t index) {
    v1::Way& out = *response.add_ways();
    ways.Encode(index, out);
    out.set_open(conditions.context().Holds(world.closables[index].when, date));
    return out.ByteSizeLong();
  }));
  return response;
}

absl::StatusOr<v1::FindRouteResponse> RouteHandler::Find(const v1::FindRouteRequest& request,
                                                         base::GameTime now) {
  const sim::World& world = context_.world();
  codec::RequestReader read(world);
  nav::Spot from = ReadRouteEnd(read, "from", request.from());
  nav::Spot to = ReadRouteEnd(read, "to", request.to());
  const Conditions conditions(read, request, context_, now);
  std::optional<sim::NpcIndex> npc;
  if (!request.npc_id().empty()) npc = read.Npc("npc_id", request.npc_id(), context_.roster());
  if (!read.ok()) return read.status();

  SnapToGround(world, from);
  const bool is_goal_on_ground = SnapToGround(world, to);
  const nav::Origin origin = nav::OriginFrom(from);
  const nav::Closure closure = conditions.context().ClosureAt(conditions.time());
  nav::Router& router = context_.router();

  v1::FindRouteResponse response;
  response.set_time_ms(base::ToMillis(conditions.time()));
  const std::vector<content::ClosableIndex> closed = router.ClosedOnBestRoute(origin, to, closure);
  for (const content::ClosableIndex way : closed | std::views::take(kMaxClosedWays)) {
    ways_.Of(context_.shared_world()).Encode(way, *response.add_closed());
  }
  const std::optional<nav::Way> way = router.Find(origin, to, closure);
  if (!way) return response;

  const nav::Route route =
      WholeRoute(from.point, router.RouteOf(*way, origin, to).get(), to.point, is_goal_on_ground);
  const int64_t short_by = nav::Distance(route.steps.back().point, to.point);
  read.Require(
      short_by <= kMaxGoalOffGroundMm, "to.point",
      absl::StrFormat("is %d mm from the nearest ground or road that has a way, and may be "
                      "at most %d mm; check its space and its height",
                      short_by, kMaxGoalOffGroundMm));
  if (!read.ok()) return read.status();
  EncodeWaypoints(world, route, router.MarkersOn(origin, to, closure), response);
  response.set_length_mm(route.steps.back().along);
  if (npc) response.set_duration_ms(TimeFor(context_.roster().TraitsOf(*npc), route).count());
  return response;
}

}  // namespace belfry::api
