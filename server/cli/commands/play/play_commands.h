#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands/commands.h"

// The commands that look at NPCs and interact with them, as a player would.
namespace belfry::cli {

struct NpcsFlags {
  std::optional<std::string> state;
  std::optional<std::string> driver;
  std::string place;
  bool away = false;
};
Exit ListNpcs(const ClientFlags& client, const NpcsFlags& flags);
Exit ShowNpc(const ClientFlags& client, const std::string& id);

struct WatchFlags {
  std::vector<std::string> area;  // As KEY=VALUE.
  std::optional<double> seconds;
};
Exit Watch(const ClientFlags& client, const WatchFlags& flags);

struct TalkFlags {
  std::string npc;
  std::string player;  // If empty, see PlayerOf.
  std::vector<std::string> at;
  std::optional<double> seconds;
};
Exit HoldTalk(const ClientFlags& client, const TalkFlags& flags);

Exit ListRooms(const ClientFlags& client);

struct SceneFlags {
  std::vector<std::string> at;
  std::string beside;
  std::string player;  // If empty, see PlayerOf.
  std::string player_name;
  int max_npcs = 0;
  bool text = false;
  bool follow = false;
  std::optional<double> seconds;
};
Exit ShowScene(const ClientFlags& client, const SceneFlags& flags);

struct RelationshipsFlags {
  std::string player;
  std::string npc;
};
Exit ListRelationships(const ClientFlags& client, const RelationshipsFlags& flags);

struct InteractFlags {
  std::string npc;
  std::string player;
  std::vector<std::string> words;  // In the syntax of parse/directions.h.
  std::string text;
};
Exit Interact(const ClientFlags& client, const InteractFlags& flags);

}  // namespace belfry::cli
