#pragma once

#include <map>
#include <string>
#include <vector>

#include "belfry/v1/npc.pb.h"
#include "bench/players.h"

namespace belfry::bench {

bool IsWithin(const Circle& circle, int32_t margin, const Point& point);

// What some players should see on a shard that is paused at `now`.
class ExpectedViews {
 public:
  ExpectedViews(GameTime now, std::vector<const PlayerView*> player_views);

  // Must be given every NPC of the shard.
  void Add(const v1::Npc& npc);

  // How a view differs from this as it is now, or nothing.
  std::string FirstMismatch() const;

 private:
  std::string MismatchOf(const PlayerView& player_view, const std::vector<const Npc*>& near) const;

  GameTime now_;
  std::vector<const PlayerView*> views_;
  std::map<std::string, Npc> npcs_;
  std::vector<std::vector<const Npc*>> near_;  // For each view, the NPCs that it may have.
};

}  // namespace belfry::bench
