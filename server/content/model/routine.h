#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "content/model/calendar.h"
#include "content/model/diagnostic.h"
#include "content/model/types.h"

// Routines and their parts. Each NPC may have a routine of its own, so what is often empty or the
// same is shared: do not tell two plans apart by their addresses.
namespace belfry::content {

// Whole degrees anticlockwise from +x, 0 to 359.
using Facing = int16_t;

// Only a raid gives kDefend.
enum class Mode : uint8_t {
  kHome,
  kSleep,
  kWork,
  kVisit,
  kChat,
  kSit,
  kPet,
  kPatrol,
  kWander,
  kFollow,
  kAway,
  kDefend,
};
enum class TalkPolicy : uint8_t { kHold, kNone, kServe, kNever };

// As content spells them, in order.
inline constexpr std::string_view kModeNames[] = {"home",   "sleep",  "work", "visit",
                                                  "chat",   "sit",    "pet",  "patrol",
                                                  "wander", "follow", "away", "defend"};
inline constexpr std::string_view kTalkPolicyNames[] = {"hold", "none", "serve", "never"};

// Millimetres from a marker's point.
struct Offset {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;

  bool operator==(const Offset&) const = default;
};

struct Place {
  std::optional<MarkerIndex> marker;  // Unset: the NPC's home.
  Offset offset;
  int32_t radius = 0;
  std::optional<Facing> facing;  // Unset: the marker's.

  bool operator==(const Place&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Place& place) {
    const auto& [x, y, z] = place.offset;
    return Hash::combine(std::move(hash), place.marker, x, y, z, place.radius, place.facing);
  }
};

// The part of a plan that clients see. It holds no index, so an NPC can keep it over a reload.
struct Act {
  Mode mode = Mode::kHome;
  TalkPolicy talk = TalkPolicy::kHold;
  NameList animations;
  NameList topics;
  NameList animals;
  NameList with;  // Ids of NPCs, which need not exist.
  Shared<std::string> data;

  // Of `follow`: the id of an NPC, which need not exist, or of a crowd. Member n of a crowd follows
  // member n of that crowd, counting round if it is smaller, and any other NPC its first.
  Shared<std::string> leader;

  bool operator==(const Act&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Act& act) {
    return Hash::combine(std::move(hash), act.mode, act.talk, act.animations, act.topics,
                         act.animals, act.with, act.data, act.leader);
  }
};

struct Waits {
  std::vector<GameDuration> at_stops;  // Of a patrol, for each place.
  GameDuration shortest{};             // Of a wanderer, at each point.
  GameDuration longest{};

  bool operator==(const Waits&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Waits& waits) {
    for (const GameDuration wait : waits.at_stops) {
      hash = Hash::combine(std::move(hash), wait.count());
    }
    return Hash::combine(std::move(hash), waits.shortest.count(), waits.longest.count());
  }
};

// What to do, and where.
struct Plan {
  Shared<Act> act;

  // At least one. Several are the stops of a patrol, or else the alternatives of `any_of`.
  // - `wander` keeps within the radius, which is not 0, and in the room of the place's middle.
  // - `follow` has one with no marker, whose offset is ahead of the leader (x) and to its left (y).
  SharedList<Place> places;

  Shared<Waits> waits;
  Shared<Condition> when;

  bool operator==(const Plan&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Plan& plan) {
    return Hash::combine(std::move(hash), plan.act, plan.places, plan.waits, plan.when);
  }

  bool has_alternatives() const { return places.size() > 1 && act->mode != Mode::kPatrol; }
};

// An entry that repeats has a record for each time.
struct Entry {
  ShortDuration start{};  // After its day's midnight and before any shift. It may exceed a day.
  uint16_t seasons = 0;   // As Choices.
  bool repeats = false;
  Shared<Condition> when;
  SharedList<Plan> plans;  // At least one.
  // Where each plan is written. Entries that are laid out alike share these.
  SharedList<SourceOffset> plan_offsets;
  Source source;
  std::optional<ShortDuration> until;  // Counted as `start` is. After it, by at most a day.
  ShortDuration vary{};                // It starts up to this much earlier or later.

  // Of one of `plans`.
  Source SourceOf(const Plan& plan) const {
    const size_t index = &plan - plans.data();
    return index < plan_offsets.size() ? source + plan_offsets[index] : Source();
  }
};

static_assert(kMaxSeasons <= 16, "Entry::seasons has a bit for each");

// What clients see of a routine.
struct Habits {
  bool defends = false;
  NameList idle;
  NameList topics;
  std::string data;

  bool operator==(const Habits&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Habits& habits) {
    return Hash::combine(std::move(hash), habits.defends, habits.idle, habits.topics, habits.data);
  }
};

using Shifts = std::array<GameDuration, kMaxSeasons>;

struct Routine {
  std::string id;
  // In order of start, and where they start together, the one that wins first. Each season has one
  // with no `when`. The markers that they name are all in one region.
  std::vector<Entry> entries;
  Shared<Shifts> shifts;
  std::optional<MarkerIndex> home;
  Shared<Habits> habits;
  Source source;

  GameDuration ShiftIn(int season) const { return (*shifts)[season]; }
};

template <typename Visit>
void ForEachPlanOf(const Routine& routine, const Visit& visit) {
  for (const Entry& entry : routine.entries) {
    for (const Plan& plan : entry.plans) visit(plan);
  }
}

}  // namespace belfry::content
