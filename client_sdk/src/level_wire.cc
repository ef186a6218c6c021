#include "wire.h"

namespace belfry {
namespace {

// The fields that a room and a gate have in common.
template <typename Region, typename Message>
Region RegionFromWire(const Message& message) {
  Region out{.id = message.id(), .space = message.space(), .data_json = message.data_json()};
  for (const v1::Room::Corner& corner : message.outline()) {
    out.outline.push_back({corner.x_mm(), corner.y_mm()});
  }
  if (message.has_height()) out.height = {message.height().low_mm(), message.height().high_mm()};
  return out;
}

v1::RouteEnd RouteEndToWire(const RouteEnd& end) {
  v1::RouteEnd out;
  if (const auto* point = std::get_if<Point>(&end)) *out.mutable_point() = ToWire(*point);
  if (const auto* marker = std::get_if<std::string>(&end)) out.set_marker(*marker);
  return out;
}

}  // namespace

Room FromWire(const v1::Room& room) {
  auto out = RegionFromWire<Room>(room);
  out.name = room.name();
  return out;
}

Level FromWire(const v1::Level& level) {
  return {.id = level.id(),
          .space = level.space(),
          .data_json = level.data_json(),
          .vertex_count = level.vertex_count(),
          .triangle_count = level.triangle_count(),
          .bounds = {FromWire(level.bounds().min()), FromWire(level.bounds().max())}};
}

Way FromWire(const v1::Way& way) {
  Way out{.open = way.open()};
  if (way.has_gate()) out.kind = RegionFromWire<Gate>(way.gate());
  if (way.has_road()) out.kind = FromWire(way.road());
  return out;
}

Route FromWire(const v1::FindRouteResponse& response) {
  Route route{.length_mm = response.length_mm(),
              .closed = ListFromWire(response.closed()),
              .time = TimeFromWire(response.time_ms())};
  for (const v1::FindRouteResponse::Waypoint& waypoint : response.waypoints()) {
    route.waypoints.push_back({FromWire(waypoint.position()), waypoint.door(), waypoint.marker()});
  }
  if (response.has_duration_ms()) route.duration = GameDuration(response.duration_ms());
  return route;
}

void AddToGround(const v1::GetGroundResponse& page, Ground& ground) {
  ground.version = page.version();
  const auto& mm = page.vertices_mm();
  for (int i = 0; i + 2 < mm.size(); i += 3)
    ground.vertices.push_back({mm[i], mm[i + 1], mm[i + 2]});
  const auto& corners = page.triangles();
  for (int i = 0; i + 2 < corners.size() && i / 3 < page.cost_percent_size(); i += 3) {
    ground.triangles.push_back(
        {{corners[i], corners[i + 1], corners[i + 2]}, page.cost_percent(i / 3)});
  }
  for (const v1::GetGroundResponse::Gated& gated : page.gated()) {
    std::vector<uint32_t>& triangles = ground.gated[gated.gate_id()];
    triangles.insert(triangles.end(), gated.triangles().begin(), gated.triangles().end());
  }
}

v1::FindRouteRequest ToWire(const RouteRequest& request) {
  v1::FindRouteRequest out;
  *out.mutable_from() = RouteEndToWire(request.from);
  *out.mutable_to() = RouteEndToWire(request.to);
  out.set_npc_id(request.npc_id);
  if (request.time) out.set_time_ms(ToWire(*request.time));
  ListToWire(request.flags, out.mutable_flags());
  return out;
}

}  // namespace belfry
