#include "codec/levels/way_encoder.h"

#include "codec/encode_map.h"

namespace belfry::codec {

WayEncoder::WayEncoder(const content::World& world)
    : world_(world), roads_(world.closables.size()) {
  for (const content::Road& road : world.roads) {
    if (road.closable != content::kNeverCloses) roads_[road.closable] = &road;
  }
}

void WayEncoder::Encode(content::ClosableIndex closable, v1::Way& out) const {
  if (const content::Road* road = roads_[closable]) {
    codec::Encode(world_, *road, *out.mutable_road());
  } else {
    codec::Encode(world_, world_.gates[closable], *out.mutable_gate());
  }
}

}  // namespace belfry::codec
