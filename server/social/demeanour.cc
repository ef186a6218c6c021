#include "social/demeanour.h"

#include <algorithm>
#include <vector>

namespace belfry::social {
namespace {

using content::DemeanourRule;
using content::Span;
using sim::Driver;
using sim::Mode;
using sim::State;
using Rules = std::vector<DemeanourRule>;

constexpr content::Choices Only(auto choice) { return 1U << static_cast<int>(choice); }
constexpr Span AtLeast(int32_t least) { return {.least = least}; }
constexpr Span AtMost(int32_t most) { return {.most = most}; }

// In both lists the last rule always holds.

const Rules& BuiltInPublicRules() {
  static const Rules kRules = {
      {.words = "grim, alert", .modes = Only(Mode::kDefend), .drivers = Only(Driver::kRaid)},
      {.words = "alarmed", .drivers = Only(Driver::kRaid)},
      {.words = "attentive", .states = Only(State::kTalking)},
      {.words = "alert", .drivers = Only(Driver::kGame)},
      {.words = "flustered", .states = Only(State::kHurrying)},
      {.words = "unhurried", .modes = Only(Mode::kWander)},
      {.words = "brisk", .states = Only(State::kWalking)},
      {.words = "asleep", .modes = Only(Mode::kSleep)},
      {.words = "busy", .modes = Only(Mode::kWork)},
      {.words = "curious", .modes = Only(Mode::kVisit)},
      {.words = "chatty", .modes = Only(Mode::kChat)},
      {.words = "relaxed", .modes = Only(Mode::kSit)},
      {.words = "gentle", .modes = Only(Mode::kPet)},
      {.words = "watchful", .modes = Only(Mode::kPatrol)},
      {.words = "companionable", .modes = Only(Mode::kFollow)},
      {.words = "absent", .modes = Only(Mode::kAway)},
      {.words = "at ease"},
  };
  return kRules;
}

const Rules& BuiltInPersonalRules() {
  static const Rules kRules = {
      {.words = "asleep",
       .modes = Only(Mode::kSleep),
       .states = Only(State::kAtPlace),
       .drivers = Only(Driver::kTimetable) | Only(Driver::kOrder)},
      {.words = "terrified, compliant", .trust = AtMost(30), .fear = AtLeast(70)},
      {.words = "awed, anxious", .trust = AtLeast(70), .fear = AtLeast(70)},
      {.words = "frightened", .fear = AtLeast(70)},
      {.words = "hurt, uneasy", .fear = AtLeast(40), .intimacy = AtLeast(40)},
      {.words = "tense, guarded", .trust = AtMost(30), .fear = AtLeast(40)},
      {.words = "nervous", .fear = AtLeast(40)},
      {.words = "warm, devoted", .trust = AtLeast(70), .intimacy = AtLeast(70)},
      {.words = "wounded, distant", .trust = AtMost(30), .intimacy = AtLeast(40)},
      {.words = "fond", .intimacy = AtLeast(40)},
      {.words = "open, trusting", .trust = AtLeast(70)},
      {.words = "wary", .trust = AtMost(30), .fear = AtLeast(15)},
      {.words = "friendly", .trust = AtLeast(31)},
      {.words = "reserved"},
  };
  return kRules;
}

bool Allows(const std::optional<Span>& span, int32_t value) {
  return !span || (span->least <= value && value <= span->most);
}

bool NamesNpc(const std::vector<std::string>& npcs, std::string_view id) {
  const std::optional<content::MemberId> member = content::ParseMemberId(id);
  return std::ranges::binary_search(npcs, id, std::less<>()) ||
         (member && std::ranges::binary_search(npcs, member->crowd, std::less<>()));
}

bool Holds(const DemeanourRule& rule, const NpcActivity& activity) {
  return content::Allows(rule.modes, static_cast<int>(activity.mode)) &&
         content::Allows(rule.states, static_cast<int>(activity.state)) &&
         content::Allows(rule.drivers, static_cast<int>(activity.driver)) &&
         (rule.npcs.empty() || NamesNpc(rule.npcs, activity.npc_id));
}

template <typename Test>
const std::string& FirstMatchingWords(const sim::World& world, bool personal, Test holds) {
  for (const DemeanourRule& rule : world.demeanours) {
    if (rule.is_personal() == personal && holds(rule)) return rule.words;
  }
  return std::ranges::find_if(personal ? BuiltInPersonalRules() : BuiltInPublicRules(), holds)
      ->words;
}

}  // namespace

NpcActivity ActivityOf(const sim::Person& person, const sim::Npc& npc) {
  return {person.id(), npc.act->mode, npc.state, npc.driver};
}

// Hot path: every delta calls this. Building the id is slow, so it is skipped when there are only
// built-in rules, which never test it.
const std::string& PublicDemeanour(const sim::World& world, const sim::Person& person,
                                   const sim::Npc& npc) {
  const NpcActivity activity{world.demeanours.empty() ? "" : person.id(), npc.act->mode, npc.state,
                             npc.driver};
  return FirstMatchingWords(world, /*personal=*/false,
                            [&](const DemeanourRule& rule) { return Holds(rule, activity); });
}

const std::string& PersonalDemeanour(const sim::World& world, const NpcActivity& activity,
                                     const content::Feelings& feelings,
                                     const std::string& last_interaction) {
  return FirstMatchingWords(world, /*personal=*/true, [&](const DemeanourRule& rule) {
    return Allows(rule.trust, feelings.trust) && Allows(rule.fear, feelings.fear) &&
           Allows(rule.intimacy, feelings.intimacy) && Holds(rule, activity) &&
           (rule.last_interactions.empty() ||
            std::ranges::binary_search(rule.last_interactions, last_interaction));
  });
}

}  // namespace belfry::social
