#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "belfry/result.h"
#include "belfry/types.h"

namespace belfry {

class Connection;

// How a view differs from what it was before a Poll. Each list is in order of id. What happened
// between two polls is merged, so an NPC is in at most one of them.
struct Changes {
  struct Changed {
    Npc before;
    Npc after;
  };

  std::vector<Npc> entered;
  std::vector<Changed> changed;
  std::vector<Npc> left;
  bool jumped = false;  // The clock has jumped: snap to the new positions, do not blend.

  // GetMap may now give another answer. That includes a change while the shard was out of reach.
  bool map_changed = false;
  bool ways_changed = false;  // The same for ListWays: one may have opened or closed.

  // The public flags that have gone on or off, in order of name. The first has all that are on.
  std::vector<Flag> flags;

  bool empty() const {
    return entered.empty() && changed.empty() && left.empty() && !jumped && !map_changed &&
           !ways_changed && flags.empty();
  }
};

// A local copy of the NPCs in an area, the public flags and the clock. It changes only in Poll, so
// it holds still for a whole frame. When it loses the shard it keeps what it has and reconnects,
// and Poll then reports only what is really different. Use it from one thread at a time; nothing
// here blocks.
class BELFRY_API View {
 public:
  ~View();

  // Takes in what has come, and moves now() on. Call it once a frame.
  Changes Poll();

  // Watches another area. Cheap enough for every frame.
  void Move(const Area& area);

  // In no order. Valid until the next Poll.
  std::span<const Npc> npcs() const;
  const Npc* Find(const std::string& id) const;

  // The public flags that are on, in order of name. Valid until the next Poll.
  std::span<const std::string> public_flags() const;
  bool IsOn(std::string_view public_flag) const;

  // The game time of this frame. It follows the shard's clock smoothly, and stops two real seconds
  // after the shard is lost. It goes back only for a jump, or by a few frames to the time of a
  // pause.
  GameTime now() const { return clock().time; }
  const Clock& clock() const;

  // Whether the view is whole and in touch with the shard.
  bool live() const;

  // Whether npcs() is still that of an area before the last Move.
  bool moving() const;

  // Why the view is not live, or why the last Move was refused. After kUnavailable it keeps trying;
  // after a refused area it waits for a Move.
  const std::optional<Error>& error() const;

 private:
  friend class Client;
  struct Parts;

  View(std::shared_ptr<Connection> connection, const Area& area);

  std::unique_ptr<Parts> parts_;
};

}  // namespace belfry
