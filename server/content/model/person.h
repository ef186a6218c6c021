#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/model/world.h"

namespace belfry::content {

// A hash of an NPC's id, which is the same on every platform and in every version.
uint32_t SeedOf(std::string_view id);

// Who one NPC is: a Character, or one member of a Character that is a crowd. A member is worked out
// from its number, so a crowd takes no memory of its own. The Character must outlive this.
class Person {
 public:
  Person() = default;  // Nobody.
  explicit Person(const Character& character, uint32_t number = 0);

  // The same NPC, as a character with the same id has it in another world.
  Person As(const Character& counterpart) const { return {counterpart, number_, seed_}; }

  bool exists() const { return character_ != nullptr; }

  std::string id() const;
  std::string name() const { return character_->name.empty() ? id() : character_->name; }
  const Character& character() const { return *character_; }
  const Traits& traits() const { return *character_->traits; }
  uint32_t number() const { return number_; }  // From 1 in a crowd, and otherwise 0.
  RoutineIndex routine() const { return routine_; }
  std::optional<MarkerIndex> home() const {
    return home_ == kNoHome ? std::nullopt : std::optional(home_);
  }

  // How much later than its routine says each of its entries starts.
  GameDuration delay() const { return GameDuration(character_->spread.count() * seed_ >> 32); }

  uint32_t seed() const { return seed_; }  // SeedOf its id.

  // Compares its id with `other`, without building it.
  std::strong_ordering CompareId(std::string_view other) const;

  // In order of id.
  bool operator<(const Person& other) const;

 private:
  static constexpr MarkerIndex kNoHome = -1;

  Person(const Character& character, uint32_t number, uint32_t seed);

  const Character* character_ = nullptr;
  uint32_t number_ = 0;
  uint32_t seed_ = 0;
  RoutineIndex routine_ = 0;
  MarkerIndex home_ = kNoHome;
};

// The parts of a crowd member's id, "CROWD_NUMBER". The crowd need not exist.
struct MemberId {
  std::string_view crowd;
  uint32_t number = 0;
};

std::string ToString(const MemberId& id);
std::optional<MemberId> ParseMemberId(std::string_view id);

std::optional<Person> FindPerson(const World& world, std::string_view id);
std::optional<Person> FindMember(const World& world, std::string_view id);  // Of a crowd.

// The id of the NPC that `follower` follows under a plan with this `leader`. See Act::leader.
std::string LeaderIdFor(const World& world, const Person& follower, const std::string& leader);

size_t PopulationOf(const World& world);

// Everyone, in order of id.
std::vector<Person> PeopleOf(const World& world);

}  // namespace belfry::content
