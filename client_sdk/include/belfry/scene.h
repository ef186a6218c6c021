#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "belfry/map.h"
#include "belfry/relationship.h"
#include "belfry/result.h"
#include "belfry/types.h"

namespace belfry {

class Connection;

// Whose scene is wanted, and where they stand.
struct Viewpoint {
  std::string player_id;
  Point position;
  std::string player_name;  // What the scene's text calls the player, in place of the id.
  int32_t max_npcs = 0;     // The nearest so many. 0 is the default and the limit, of 1,000.
};

// The NPCs that are present to a player: those in the same room or, outdoors, those who are
// outdoors within earshot. It holds nothing of any other.
struct BELFRY_API Scene {
  struct Member {
    Npc npc;
    Relationship relationship;
    // When it should next be on its way: by the scene's time if it is walking or is kept from it.
    // Unset if it stays for at least a week, or the game controls it.
    std::optional<GameTime> set_off;
  };

  GameTime time;
  Date date;
  std::string room_id;  // Both are empty outdoors.
  std::string room_name;
  std::vector<Member> members;  // In order of id.
  uint32_t omitted_count = 0;   // How many more are present, further away.

  // All this for a narrator's prompt. No name or player's text in it can pose as structure.
  std::string text;

  const Member* Find(const std::string& npc_id) const;
};

// A player's scene, kept up to date. It changes only in Poll. When it loses the shard it keeps what
// it has and reconnects. Use it from one thread at a time; nothing here blocks.
class BELFRY_API SceneView {
 public:
  ~SceneView();

  // Takes in what has come, and returns whether that is a new scene. A change to no more than the
  // time, or where an NPC stands and faces, is none: draw them from a View.
  bool Poll();

  // Says where the player stands now. Cheap enough for every frame.
  void Move(const Point& position);

  const Scene& scene() const;  // Empty until it is first live.

  // These are as a View's.
  bool live() const;
  bool moving() const;
  const std::optional<Error>& error() const;

 private:
  friend class Client;
  struct Parts;

  SceneView(std::shared_ptr<Connection> connection, const Viewpoint& viewpoint);

  std::unique_ptr<Parts> parts_;
};

}  // namespace belfry
