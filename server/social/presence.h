#pragma once

#include "content/model/world.h"
#include "nav/geometry.h"

namespace belfry::social {

enum class Proximity : uint8_t { kPresent, kThroughWall, kOutOfEarshot };

// Decides which NPCs are present to a player at one point: those in the same room, or outdoors in
// the same space and within earshot. The world must outlive it.
class Presence {
 public:
  Presence(const content::World& world, const base::Point& player)
      : world_(world), player_(player), room_(world.rooms.At(player)) {}

  const content::Room* room() const { return room_; }  // Null outdoors.

  Proximity ProximityOf(const base::Point& npc) const;
  bool Includes(const base::Point& npc) const { return ProximityOf(npc) == Proximity::kPresent; }

  // A bounding box of every point that is present.
  nav::Box Bounds() const;

  int64_t SquareOfDistanceTo(const base::Point& npc) const;

 private:
  const content::World& world_;
  base::Point player_;
  const content::Room* room_;
};

}  // namespace belfry::social
