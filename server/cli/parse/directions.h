#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "belfry/order.h"
#include "belfry/plan.h"
#include "belfry/relationship.h"
#include "cli/parse/word_list.h"

// Parsers for orders, raids and other director requests, in the syntax that the command line and
// scenario files share. docs/program.md lists the keys. They throw UsageError.
namespace belfry::cli {

// A parsed value whose times may not name a day. Call it with the current time to resolve them.
template <typename Value>
using Undated = std::function<Value(GameTime today)>;

// NPC[,NPC...] MODE [MARKER...] [else MODE [MARKER...]]..., and keys.
Undated<Order> ReadOrder(Words words, const WarningSink& warn = PrintWarning);

// Only KEY=VALUE words.
Undated<Raid> ReadRaid(Words words, const WarningSink& warn = PrintWarning);

// ID [variant ROUTINE]..., and keys.
Newcomer ReadNewcomer(Words words, const WarningSink& warn = PrintWarning);

// NPC..., and the key `until` or `for`.
struct Removal {
  std::vector<std::string> npc_ids;
  Expiry expiry;  // When they come back.
};
Undated<Removal> ReadRemoval(Words words);

// `value` is on, off or reset.
struct FlagChange {
  std::vector<Flag> set;
  std::vector<std::string> reset;
};
FlagChange ReadFlagChange(const std::string& name, const std::string& value);

// [INTERACTION], and the keys `trust`, `fear` and `intimacy`.
Interaction ReadInteraction(const std::string& npc, const std::string& player, Words words);

// X,Y[,Z] [SPACE] [facing=DEGREES]
struct Pose {
  Point position;
  std::optional<int32_t> facing_deg;
};
Pose ReadPose(Words words, const WarningSink& warn = PrintWarning);

// Takes `circle`, `box`, `space` and `npcs`. Without any it is everything.
Area TakeArea(WordList& args);

}  // namespace belfry::cli
