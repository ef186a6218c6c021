#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "content/json/deferred_documents.h"
#include "content/link/names.h"
#include "content/model/world.h"
#include "content/report.h"
#include "content/units.h"

// Documents as they were written: each checked alone, with ids where a World has indices. A
// document with errors is kept, so that those which refer to it are not blamed as well.

namespace belfry::content {

struct DayDraft {
  int day = 1;
  Location where;
};

struct ChanceDraft {
  uint32_t millionths = Chance::kCertain;

  // If it is not empty, it identifies the line, and all the doors that have it share one draw. A
  // level makes several doors of one doorway.
  std::string doorway;

  bool is_certain() const { return millionths == Chance::kCertain; }

  // `probability` is from 0 to 1.
  static ChanceDraft Of(double probability) {
    return {static_cast<uint32_t>(std::lround(probability * Chance::kCertain))};
  }
};

struct ConditionDraft {
  std::vector<Name> seasons;
  std::vector<Name> weekdays;
  std::vector<DayDraft> days;
  std::vector<Name> flags;
  std::vector<Name> not_flags;
  ChanceDraft chance;

  bool empty() const {
    return seasons.empty() && weekdays.empty() && days.empty() && flags.empty() &&
           not_flags.empty() && chance.is_certain();
  }
};

// The names and days that a `when` may use.
struct VocabularyDraft {
  std::vector<Name> seasons;
  std::vector<Name> weekdays;
  std::vector<Name> flags;  // DeclareFlags completes and sorts them.
  int days_per_season = kMaxDaysPerSeason;
  bool understood = false;  // If not, any name may be one that the world was meant to have.
};

// The settings that both the world and an NPC may give.
struct TraitsDraft {
  std::optional<GameDuration> travel;
  std::optional<int64_t> walk_mm_per_minute;
  std::optional<std::chrono::milliseconds> max_talk;

  Traits Over(Traits inherited) const {
    // A speed decides walking times where there is one, so an inherited one has to give way.
    if (travel || walk_mm_per_minute) inherited.walk_mm_per_minute = walk_mm_per_minute;
    inherited.travel = travel.value_or(inherited.travel);
    inherited.max_talk = max_talk.value_or(inherited.max_talk);
    return inherited;
  }
};

struct WorldDraft {
  Location where;
  World settings;  // With no markers, roads, routines or NPCs yet.
  VocabularyDraft vocabulary;
};

struct FlagDraft {
  Name id;
  bool has_schedule = false;
  GameDuration from{};
  GameDuration until = base::kDay;  // After `from`.
  ConditionDraft when;
  bool is_public = false;
};

// A list of points as it was written, for questions about its unit.
struct PointsDraft {
  Location where;
  std::vector<WrittenPoint> points;
};

// A column and a row of a tile map.
struct TileDraft {
  double column = 0;
  double row = 0;
  Location where;
};

struct SeatDraft {
  Point at;                      // With no space yet.
  std::optional<Facing> facing;  // Unset: the marker's.
  Location where;
  std::optional<Choices> modes;  // Unset: the default.
};

// A seat that was placed in a level's editor, before it is given to its marker.
struct LooseSeatDraft {
  Name marker;
  std::string space;
  SeatDraft seat;
};

enum class MarkerOrigin : uint8_t {
  kPoint,       // A document with a point.
  kTile,        // A document with a tile.
  kAddition,    // A document with neither, which adds to a level's marker.
  kObject,      // A marker in a level's editor.
  kDoorObject,  // A door with a name there.
  kDoorEnd,     // Generated, for a door that leads to it.
  kWarpStart,   // Generated, for doors that only lead from it.
};

// Until ImportLevels has run, one of kTile or kAddition is at the origin.
struct MarkerDraft {
  Location where;  // Of a document.
  Name id;
  MarkerOrigin origin = MarkerOrigin::kPoint;
  Point at;
  WrittenPoint written_at;
  std::optional<TileDraft> tile;
  std::optional<std::string> space;  // Unset if it could not be read.
  std::optional<Facing> facing;
  std::string zone;
  std::vector<SeatDraft> seats;
  std::vector<std::string> animals;
  ConditionDraft when;
  std::string data;
  std::optional<Location> queue;  // Where it is said to be one.

  bool is_from_level() const { return origin >= MarkerOrigin::kObject; }
  bool is_generated() const { return origin >= MarkerOrigin::kDoorEnd; }
};

struct RoadDraft {
  Location where;
  std::optional<Name> from;
  std::optional<Name> to;
  Road road;  // With no ends yet.
  ConditionDraft when;
  PointsDraft written_via;
  bool may_join_spaces = false;  // It is a door, or may have been meant as one.
};

struct RoomDraft {
  Name id;
  Name space;
  Room room;  // With no id or space yet, and no outline unless it is known where the room is.
  PointsDraft written_outline;
};

struct InteractionDraft {
  Name id;
  Feelings adds;
  std::string data;
};

struct DemeanourDraft {
  Name id;
  int64_t priority = 0;
  std::vector<Name> last_interactions;
  std::vector<Name> npcs;
  DemeanourRule rule;  // Without those two yet.
};

// A field that was given, and that only some modes take.
template <typename Item>
struct Given {
  Item value;
  Location where;
};

struct PlaceDraft {
  std::optional<Name> marker;
  Place place;
  std::optional<Given<GameDuration>> wait;
  bool unreadable = false;  // The decoder has reported why.
};

struct PlanDraft {
  Location where;
  Act act;
  std::vector<Name> with;
  std::vector<PlaceDraft> places;  // As many as were given.
  Location places_where;           // `where`, if they were left out.
  bool places_unreadable = false;  // The decoder has reported why.
  std::optional<Location> any_of;  // Set if `places` are alternatives.
  std::optional<Name> room;
  std::optional<Given<GameDuration>> wait;
  std::optional<Given<GameDuration>> longest_wait;
  std::optional<Name> leader;
  bool leader_unreadable = false;
  std::optional<Given<Offset>> offset;  // From the leader.
  std::optional<Given<int32_t>> radius;
  ConditionDraft when;
};

struct EntryDraft {
  Location where;
  std::chrono::minutes start{};
  std::vector<Name> seasons;
  ConditionDraft when;
  bool understood = false;  // Whether it is known when the entry applies.
  std::vector<PlanDraft> plans;
  std::optional<std::chrono::minutes> stay;  // From its start to its `until`.
  GameDuration vary{};
  std::chrono::minutes every{};  // Zero unless it repeats.
  int times = 1;

  bool repeats() const { return every.count() > 0; }
  std::chrono::minutes StartOf(int repetition) const { return start + every * repetition; }
};

struct ShiftDraft {
  std::optional<Name> season;
  std::chrono::minutes by{};
};

struct RoutineDraft {
  Location where;
  Name id;
  std::optional<Name> home;
  bool home_left_out = false;  // As opposed to given, even if badly.
  std::vector<EntryDraft> entries;
  std::vector<ShiftDraft> shifts;
  Habits habits;
};

// What later steps need of a routine's draft.
struct RoutineReferences {
  std::optional<Name> home;
  bool home_left_out = false;
  std::vector<Name> leaders;  // Each where it is first named.
};

struct VariantDraft {
  Location where;
  ConditionDraft when;
  std::optional<Name> routine;
};

struct NpcDraft {
  Location where;
  Name id;
  std::string name;
  std::optional<Name> routine;
  std::vector<VariantDraft> variants;
  std::optional<Name> home;
  bool home_left_out = false;
  TraitsDraft traits;
  uint32_t max_talkers = 1;
  Feelings relationship;
  std::string data;
};

struct CrowdDraft {
  NpcDraft members;  // What they have in common, which is no routine and no home.
  uint32_t count = 0;
  Location count_where;
  std::vector<Name> routines;
  std::vector<Name> homes;
  GameDuration spread{};
};

struct Draft {
  std::vector<WorldDraft> worlds;
  std::vector<FlagDraft> flags;
  std::vector<MarkerDraft> markers;
  std::vector<LooseSeatDraft> loose_seats;
  std::vector<RoadDraft> roads;
  DeferredDocuments routines;
  DeferredDocuments npcs;
  std::vector<CrowdDraft> crowds;
  std::vector<RoomDraft> rooms;
  std::vector<InteractionDraft> interactions;
  std::vector<DemeanourDraft> demeanours;
  UnparsedContent unread;
};

}  // namespace belfry::content
