#include "codec/encode_map.h"

#include "codec/encode.h"

namespace belfry::codec {
namespace {

// The fields that a room and a gate have in common.
template <typename Region, typename Message>
void EncodeRegion(const content::World& world, const Region& region, Message& out) {
  out.set_id(region.id);
  out.set_space(world.spaces[region.space]);
  for (const auto [x, y] : region.outline) {
    v1::Room::Corner& corner = *out.add_outline();
    corner.set_x_mm(x);
    corner.set_y_mm(y);
  }
  if (region.height) {
    out.mutable_height()->set_low_mm(region.height->low);
    out.mutable_height()->set_high_mm(region.height->high);
  }
  out.set_data_json(region.data);
}

}  // namespace

void Encode(const content::World& world, const content::Seat& seat, v1::Seat& out) {
  Encode(world, seat.at, *out.mutable_position());
  out.set_facing_deg(seat.facing);
  for (size_t number = 0; number < std::size(content::kModeNames); ++number) {
    if (const auto mode = static_cast<content::Mode>(number); seat.IsFor(mode))
      out.add_modes(Encode(mode));
  }
}

void Encode(const content::World& world, const content::Road& road, v1::Road& out) {
  out.set_from_marker(world.markers[road.from].id);
  out.set_to_marker(world.markers[road.to].id);
  for (const base::Point& point : road.via) Encode(world, point, *out.add_via());
  out.set_one_way(road.one_way);
  out.set_door(road.door);
  out.set_data_json(road.data);
}

void Encode(const content::World& world, const content::Room& room, v1::Room& out) {
  EncodeRegion(world, room, out);
  out.set_name(room.name);
}

void Encode(const content::World& world, const content::Gate& gate, v1::Gate& out) {
  EncodeRegion(world, gate, out);
}

}  // namespace belfry::codec
