#include <initializer_list>

#include "belfry/control.h"
#include "belfry/events.h"
#include "belfry/forecast.h"
#include "belfry/order.h"
#include "belfry/talk.h"
#include "belfry/types.h"

namespace belfry {
namespace {

template <typename Enum>
std::string_view NameFromList(Enum value, std::initializer_list<std::string_view> names) {
  const size_t index = static_cast<size_t>(value) - 1;
  return index < names.size() ? names.begin()[index] : "unknown";
}

}  // namespace

std::string_view NameOf(State state) {
  return NameFromList(state, {"at_place", "walking", "hurrying", "talking"});
}

std::string_view NameOf(Driver driver) {
  return NameFromList(driver, {"timetable", "order", "raid", "game"});
}

std::string_view NameOf(Mode mode) {
  return NameFromList(mode, {"home", "sleep", "work", "visit", "chat", "sit", "pet", "patrol",
                             "defend", "wander", "follow", "away"});
}

std::string_view NameOf(TalkPolicy policy) {
  return NameFromList(policy, {"hold", "none", "serve", "never"});
}

std::string_view NameOf(TalkEnd end) {
  return NameFromList(end, {"released", "expired", "too_long", "closing_time", "broken", "replaced",
                            "shard_restarted", "raid", "npc_taken", "npc_removed"});
}

std::string_view NameOf(ControlEnd end) {
  return NameFromList(end, {"released", "expired", "npc_removed", "shard_restarted"});
}

std::string_view NameOf(EventKind kind) {
  return NameFromList(
      kind, {"set_off",         "arrived",       "stayed",        "crossed",         "stopped",
             "driver_changed",  "spawned",       "removed",       "talk_began",      "talk_ended",
             "jumped",          "flag_on",       "flag_off",      "animals_set",     "order_given",
             "order_cancelled", "order_expired", "raid_started",  "raid_called_off", "raid_expired",
             "reloaded",        "interacted",    "demeanour_set", "stranded"});
}

std::string_view NameOf(Certainty certainty) {
  return NameFromList(certainty, {"sure", "seat_contested", "seat_assumed"});
}

std::string_view NameOf(ProblemKind kind) {
  return NameFromList(kind, {"no_plan", "outranked", "dormant", "no_npc"});
}

std::string_view NameOf(Gap gap) { return NameFromList(gap, {"too_old", "restarted"}); }

}  // namespace belfry
