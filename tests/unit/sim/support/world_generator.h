#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/seeded_random.h"
#include "unit/sim/support/random_level.h"

namespace belfry::sim {

// A random world with every feature of the content. Each part is drawn from a seed of its own, so
// that an edit changes a few parts and leaves the rest.
//
// Its people are busy from evening to dawn, and all go home to rest at about eight in the morning.
class WorldGenerator {
 public:
  static constexpr int kPeople = 7;  // "t:p0" and so on, of whom some are absent.
  static constexpr int kRoutines = 4;
  static constexpr int32_t kHalfWidthMm = 30'000;
  static constexpr int32_t kYardMm = 3'500;  // No spot is further from its marker.

  enum class Terrain : uint8_t {
    kAlwaysOpen,    // Roads, or none.
    kClosingRoads,  // Some roads and doors have a `when`.
    kLevel,         // Outdoors is a RandomLevel, and gates and doors have a `when`.
  };

  enum class Life : uint8_t {
    kPlain,
    kLively,  // With wandering, following, absence, chance, queues and flags that the clock sets.
  };

  WorldGenerator(test::SeededRandom& rng, Terrain terrain, Life life);

  void Edit(test::SeededRandom& rng);
  std::shared_ptr<const World> Generate(const World* previous = nullptr) const;

  const RandomLevel* level() const { return level_ ? &*level_ : nullptr; }

 private:
  struct Site {
    std::string id;
    uint64_t position = 0;
    uint64_t fittings = 0;
    bool present = true;
  };
  static constexpr int kLeaders = 3;      // Person n of these has no routine after the nth.
  static constexpr size_t kOutdoors = 6;  // The first is "home". The sites after these are indoors.

  bool Has(size_t site) const { return sites_[site].present && (site < kOutdoors || has_roads_); }
  const std::string& IdOf(size_t site) const { return sites_[Has(site) ? site : 0].id; }

  std::vector<std::string> Documents() const;
  std::string WorldDocument() const;
  std::string MarkerDocument(size_t site) const;
  std::vector<std::string> RoadDocuments() const;
  std::string RoutineDocument(int routine) const;
  std::string PersonDocument(int person) const;
  std::string CrowdDocument() const;
  std::vector<std::string> FlagDocuments() const;
  std::string When(test::SeededRandom& rng) const;
  std::string RandomTimes(test::SeededRandom& rng, int minute) const;
  std::string RandomPlan(test::SeededRandom& rng, int routine) const;
  std::string LivelyPlan(test::SeededRandom& rng, int routine, const std::string& fields) const;
  std::string RandomPlace(test::SeededRandom& rng) const;

  Terrain terrain_;
  bool lively_;
  std::optional<RandomLevel> level_;
  bool has_roads_;
  bool on_a_grid_;  // Where roads overlap, ways tie and markers share points.
  uint64_t tuning_;
  uint64_t roads_;
  std::array<Site, kOutdoors + 2> sites_;
  std::array<uint64_t, kRoutines> routines_{};
  std::array<uint64_t, kPeople> people_{};
};

}  // namespace belfry::sim
