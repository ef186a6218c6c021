#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "content/names.h"
#include "content/report.h"
#include "content/world.h"

// Documents as they were written: each checked alone, with ids where a World has indices. A
// document with errors is kept, so that those which refer to it are not blamed as well.

namespace belfry::content {

// The settings that both the world and an NPC may give.
struct TraitsDraft {
  std::optional<GameDuration> travel;
  std::optional<int64_t> walk_mm_per_minute;
  std::optional<std::chrono::milliseconds> max_talk;
};

struct WorldDraft {
  Location where;
  World settings;  // With no markers, routines or NPCs yet.
  TraitsDraft traits;
};

struct MarkerDraft {
  Name id;
  Point at;
  std::optional<std::string> space;  // Unset if it could not be read.
  Facing facing = 0;
  std::string data;
};

struct EntryDraft {
  GameDuration start{};  // May be past midnight.
  Plan plan;
  std::optional<Name> marker;
};

struct RoutineDraft {
  Name id;
  std::optional<Name> home;
  bool home_left_out = false;  // As opposed to given, even if badly.
  std::vector<EntryDraft> entries;
};

struct NpcDraft {
  Location where;
  Name id;
  std::string name;
  std::optional<Name> routine;
  std::optional<Name> home;
  bool home_left_out = false;
  TraitsDraft traits;
  uint32_t max_talkers = 1;
  std::string data;
};

struct Draft {
  std::vector<WorldDraft> worlds;
  std::vector<MarkerDraft> markers;
  std::vector<RoutineDraft> routines;
  std::vector<NpcDraft> npcs;
  Unread unread;
};

}  // namespace belfry::content
