#include "chaos/schedule.h"

#include "support/dice.h"

namespace belfry::chaos {
namespace {

using namespace std::chrono_literals;

std::chrono::milliseconds LengthOf(Fault::Kind fault, test::Dice& dice) {
  using enum Fault::Kind;
  if (fault == kKill || fault == kTerminate) return dice.Between(0ms, 300ms);
  if (fault == kShortStall) return dice.Between(kLease / 10, kLease * 4 / 5);
  if (fault == kLongStall) return dice.Between(kLease * 3 / 2, kLease * 3);
  return dice.Between(kLease / 10, kLease * 3);
}

}  // namespace

std::vector<Round> Schedule(uint64_t seed, int rounds) {
  test::Dice dice(seed);
  std::vector<Round> schedule;
  std::vector<Fault::Kind> deck;
  while (std::ssize(schedule) < rounds) {
    if (deck.empty()) deck.assign(std::begin(kFaultKinds), std::end(kFaultKinds));
    const auto card = deck.begin() + dice.Between(0, static_cast<int>(deck.size()) - 1);
    schedule.push_back({.fault = *card,
                        .delay = dice.Between(0ms, 300ms),
                        .length = LengthOf(*card, dice),
                        .clock_runs = dice.OneIn(2),
                        .plays_on = dice.OneIn(2)});
    deck.erase(card);
  }
  return schedule;
}

}  // namespace belfry::chaos
