#pragma once

#include <string>
#include <vector>

#include "belfry/client.h"
#include "cli/parse/value_words.h"
#include "cli/parse/values.h"

namespace belfry::cli::scenario {

// One KEY=VALUE assertion of an `expect` step.
struct Fact {
  // The kind of id that a value is. The runner checks that the world has it.
  enum class Names { kNothing, kMarker, kSpace, kRoom, kNpcs };

  struct Key {
    const char* name;
    // `read` validates an expected value and normalises it. `find` gives the actual value.
    std::string (*read)(const std::string& value);
    std::string (*find)(const NpcReport& report);
    Names names = Names::kNothing;
    // A custom comparison. If null, the two strings must be equal.
    bool (*agree)(const std::string& wanted, const NpcReport& report) = nullptr;
    ValueType type = ValueType::kWord;
  };

  const Key* key;
  std::string value;

  bool HoldsOf(const NpcReport& report) const;
};

// One KEY=VALUE assertion about something other than an NPC.
template <typename Subject>
struct FactAbout {
  struct Key {
    const char* name;
    std::string (*read)(const std::string& value);
    std::string (*find)(const Subject& subject);
    ValueType type = ValueType::kWord;
  };

  const Key* key;
  std::string value;
};

using RelationshipFact = FactAbout<Relationship>;
using FlagFact = FactAbout<FlagStatus>;

// These throw UsageError.
std::vector<Fact> ReadFacts(Words words);
std::vector<RelationshipFact> ReadRelationshipFacts(Words words);
std::vector<FlagFact> ReadFlagFacts(Words words);

}  // namespace belfry::cli::scenario
