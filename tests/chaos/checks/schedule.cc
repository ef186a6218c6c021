#include "chaos/checks/schedule.h"

#include "support/seeded_random.h"

namespace belfry::chaos {
namespace {

using namespace std::chrono_literals;

std::chrono::milliseconds LengthOf(Fault::Kind fault, test::SeededRandom& rng) {
  using enum Fault::Kind;
  if (fault == kKill || fault == kTerminate) return rng.Between(0ms, 300ms);
  if (fault == kShortStall) return rng.Between(kLease / 10, kLease * 4 / 5);
  if (fault == kLongStall) return rng.Between(kLease * 3 / 2, kLease * 3);
  return rng.Between(kLease / 10, kLease * 3);
}

}  // namespace

std::vector<Round> Schedule(uint64_t seed, int rounds) {
  test::SeededRandom rng(seed);
  std::vector<Round> schedule;
  std::vector<Fault::Kind> deck;
  while (std::ssize(schedule) < rounds) {
    if (deck.empty()) deck.assign(std::begin(kFaultKinds), std::end(kFaultKinds));
    const auto card = deck.begin() + rng.Between(0, static_cast<int>(deck.size()) - 1);
    schedule.push_back({.fault = *card,
                        .delay = rng.Between(0ms, 300ms),
                        .length = LengthOf(*card, rng),
                        .clock_runs = rng.OneIn(2),
                        .plays_on = rng.OneIn(2)});
    deck.erase(card);
  }
  return schedule;
}

}  // namespace belfry::chaos
