#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "belfry/types.h"

namespace belfry {

// How far a stretch rests on seats, which go to whoever asks first.
enum class Certainty {
  kUnknown,
  kSure,
  kSeatContested,  // Others want those seats too. It holds if nobody interferes with them either.
  kSeatAssumed,    // Too many want them to play it through, so a seat is taken as free.
};

BELFRY_API std::string_view NameOf(Certainty certainty);

// A time in which an NPC stays at one place with one plan, or makes one walk.
struct Stretch {
  GameTime start;  // Both are cut to the forecast's span.
  GameTime end;
  Npc npc;  // As at `start`, without its data, habits and partners. PositionAt holds until `end`.
  Certainty certainty = Certainty::kUnknown;
  std::string seat_marker;  // Empty if it is sure.
};

struct BELFRY_API Itinerary {
  std::string npc_id;
  std::vector<Stretch> stretches;  // In order of time.
  bool held = false;               // A talk or the game holds it, and is taken to let go at once.

  // The stretch that is under way at `time`, or null.
  const Stretch* At(GameTime time) const;
};

struct ForecastRequest {
  std::vector<std::string> npc_ids;  // With none, it is of all who will stay at `marker`.
  std::string marker;                // If set, only stays there, and only the NPCs that have any.
  bool next_meeting = false;     // Only each NPC's first stay there in which it is awake and talks.
  std::optional<GameTime> from;  // Unset: the present. An earlier time counts as a `jump`.
  std::optional<GameTime> until;  // Unset: a day later, or 366 days for `next_meeting`.
  bool jump = false;              // As if the clock jumped to `from`, instead of running there.
};

// What will happen if nobody interferes.
struct Forecast {
  // The span that every itinerary covers. It ends earlier than was asked only if there was too much
  // to tell; then ask again from there.
  GameTime from = (GameTime::min)();   // NOLINT(*-parentheses): <windows.h> has a macro min,
  GameTime until = (GameTime::max)();  // NOLINT(*-parentheses): and a macro max.
  std::vector<Itinerary> itineraries;  // In order of id.

  // The markers at which a seat was taken as free. Those who would find none there are missing from
  // their fallbacks, so a forecast of a marker may lack some stays.
  std::set<std::string> assumed_seats;
};

}  // namespace belfry
