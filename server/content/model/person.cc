#include "content/model/person.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <numeric>

namespace belfry::content {
namespace {

// Whether `a` comes before `b` as text, where 10 comes before 2. Neither is 0.
bool IsSpeltBefore(uint64_t a, uint64_t b) {
  uint64_t wide_a = a;
  uint64_t wide_b = b;
  for (uint64_t power = 10; power <= std::max(a, b); power *= 10) {
    if (a < power) wide_a *= 10;
    if (b < power) wide_b *= 10;
  }
  return wide_a != wide_b ? wide_a < wide_b : a < b;
}

// Adds the member `number` and those whose numbers begin with its digits, in order of id.
void AddMembers(const Character& crowd, uint32_t number, std::vector<Person>& people) {
  if (number > crowd.crowd->count) return;
  people.emplace_back(crowd, number);
  for (uint32_t digit = 0; digit <= 9; ++digit) AddMembers(crowd, number * 10 + digit, people);
}

}  // namespace

// FNV-1a with a final mix, so that ids which differ in their last digit hash far apart.
uint32_t SeedOf(std::string_view id) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : id) hash = (hash ^ byte) * 0x100000001b3;
  return ((hash ^ (hash >> 32)) * 0xd6e8feb86659fd93) >> 32;
}

Person::Person(const Character& character, uint32_t number)
    : Person(character, number,
             SeedOf(number == 0 ? character.id : ToString({character.id, number}))) {}

// Routines and homes are assigned round-robin. Where the same pairs would repeat before every home
// has had every routine, the routines shift by one.
Person::Person(const Character& character, uint32_t number, uint32_t seed)
    : character_(&character),
      number_(number),
      seed_(seed),
      routine_(character.routine),
      home_(character.home.value_or(kNoHome)) {
  if (number == 0) return;
  const Crowd& crowd = *character.crowd;
  const size_t homes = std::max<size_t>(1, crowd.homes.size());
  const size_t routines = std::max<size_t>(1, crowd.routines.size());
  const size_t position = number - 1;
  const size_t period = std::max<size_t>(1, std::lcm(routines, homes));
  const size_t shift = position % (routines * homes) / period;
  routine_ = crowd.routines[(position + shift) % routines];
  if (!crowd.homes.empty()) home_ = crowd.homes[position % homes];
}

std::string Person::id() const {
  return number_ == 0 ? character_->id : ToString({character_->id, number_});
}

bool Person::operator<(const Person& other) const {
  if (number_ == 0 && other.number_ == 0) return character_->id < other.character_->id;
  if (character_ == other.character_) return IsSpeltBefore(number_, other.number_);
  const size_t common = std::min(character_->id.size(), other.character_->id.size());
  const int order = character_->id.compare(0, common, other.character_->id, 0, common);
  return order != 0 ? order < 0 : CompareId(other.id()) < 0;
}

std::strong_ordering Person::CompareId(std::string_view other) const {
  const std::string_view stem = character_->id;
  if (number_ == 0) return stem <=> other;
  if (const auto order = stem <=> other.substr(0, stem.size()); order != 0) return order;
  std::array<char, 11> suffix = {'_'};
  const char* end = std::to_chars(suffix.begin() + 1, suffix.end(), number_).ptr;
  return std::string_view(suffix.data(), end) <=> other.substr(stem.size());
}

std::string ToString(const MemberId& id) {
  return absl::StrCat(absl::string_view(id.crowd.data(), id.crowd.size()), "_", id.number);
}

std::optional<MemberId> ParseMemberId(std::string_view id) {
  const size_t mark = id.rfind('_');
  if (mark == std::string_view::npos) return std::nullopt;
  MemberId member{id.substr(0, mark)};
  const std::string_view digits = id.substr(mark + 1);
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), member.number);
  if (error != std::errc() || end != digits.end() || digits.front() == '0') return std::nullopt;
  return member;
}

std::optional<Person> FindPerson(const World& world, std::string_view id) {
  if (const Character* npc = FindById(world.npcs, id)) return Person(*npc);
  return FindMember(world, id);
}

std::optional<Person> FindMember(const World& world, std::string_view id) {
  const std::optional<MemberId> member = ParseMemberId(id);
  if (!member) return std::nullopt;
  const Character* crowd = FindById(world.crowds, member->crowd);
  if (crowd == nullptr || member->number > crowd->crowd->count) return std::nullopt;
  return Person(*crowd, member->number);
}

std::string LeaderIdFor(const World& world, const Person& follower, const std::string& leader) {
  const Character* crowd = FindById(world.crowds, leader);
  if (crowd == nullptr || crowd->crowd->count == 0 || FindById(world.npcs, leader) != nullptr) {
    return leader;
  }
  const uint32_t position = std::max(follower.number(), 1U) - 1;
  return ToString({leader, position % crowd->crowd->count + 1});
}

size_t PopulationOf(const World& world) {
  size_t population = world.npcs.size();
  for (const Character& crowd : world.crowds) population += crowd.crowd->count;
  return population;
}

std::vector<Person> PeopleOf(const World& world) {
  std::vector<Person> people;
  people.reserve(PopulationOf(world));
  std::map<std::string, const Character*> by_prefix;
  for (const Character& crowd : world.crowds) by_prefix[crowd.id + "_"] = &crowd;
  for (const auto& [prefix, crowd] : by_prefix) {
    for (uint32_t digit = 1; digit <= 9; ++digit) AddMembers(*crowd, digit, people);
  }
  // They are out of order only where one prefix begins with another.
  if (!std::ranges::is_sorted(people, std::less())) std::ranges::stable_sort(people, std::less());
  const auto members = std::ssize(people);
  for (const Character& npc : world.npcs) people.emplace_back(npc);
  std::ranges::inplace_merge(people, people.begin() + members, std::less());
  return people;
}

}  // namespace belfry::content
