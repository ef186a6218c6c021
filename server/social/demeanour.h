#pragma once

#include <string>

#include "sim/state/npc.h"

// Rule-based demeanour: the first of the world's rules that holds, or else the first built-in one.
// The returned strings live as long as the world.
namespace belfry::social {

// The facts about an NPC that a rule can test.
struct NpcActivity {
  std::string npc_id;
  sim::Mode mode{};
  sim::State state{};
  sim::Driver driver{};
};

NpcActivity ActivityOf(const sim::Person& person, const sim::Npc& npc);

const std::string& PublicDemeanour(const sim::World& world, const sim::Person& person,
                                   const sim::Npc& npc);

// `last_interaction` may be empty.
const std::string& PersonalDemeanour(const sim::World& world, const NpcActivity& activity,
                                     const content::Feelings& feelings,
                                     const std::string& last_interaction);

}  // namespace belfry::social
