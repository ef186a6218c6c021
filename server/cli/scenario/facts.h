#pragma once

#include <string>
#include <vector>

#include "belfry/client.h"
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
  };

  const Key* key;
  std::string value;

  bool HoldsOf(const NpcReport& report) const;
};

// One KEY=VALUE assertion of an `expect-relationship` step.
struct RelationshipFact {
  struct Key {
    const char* name;
    std::string (*read)(const std::string& value);
    std::string (*find)(const Relationship& relationship);
  };

  const Key* key;
  std::string value;
};

// These throw UsageError.
std::vector<Fact> ReadFacts(Words words);
std::vector<RelationshipFact> ReadRelationshipFacts(Words words);

}  // namespace belfry::cli::scenario
