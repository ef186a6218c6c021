#include "social/presence.h"

namespace belfry::social {

Proximity Presence::ProximityOf(const base::Point& npc) const {
  if (npc.space != player_.space || world_.rooms.At(npc) != room_) return Proximity::kThroughWall;
  const int64_t earshot = world_.tuning.earshot_mm;
  const bool is_heard = room_ != nullptr || SquareOfDistanceTo(npc) <= earshot * earshot;
  return is_heard ? Proximity::kPresent : Proximity::kOutOfEarshot;
}

nav::Box Presence::Bounds() const {
  nav::Box box = nav::BoxAround(player_, player_);
  if (room_ == nullptr) return nav::Grown(box, world_.tuning.earshot_mm);
  for (const auto [x, y] : room_->outline) box = nav::Joined(box, {x, y, 0, player_.space});
  return box;
}

int64_t Presence::SquareOfDistanceTo(const base::Point& npc) const {
  const int64_t x = int64_t{npc.x} - player_.x;
  const int64_t y = int64_t{npc.y} - player_.y;
  const int64_t z = int64_t{npc.z} - player_.z;
  return x * x + y * y + z * z;
}

}  // namespace belfry::social
