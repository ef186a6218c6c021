#pragma once

#include <optional>

#include "unit/sim/support/reference/basics.h"

namespace belfry::reference {

// From `here` to `goal` at normal speed, for an NPC that last stood at `last`.
int64_t WalkingTime(const content::Traits& traits, const Spot& last, const Point& here,
                    const Spot& goal);

// A straight walk, under way or frozen.
struct Walk {
  Point from;
  Spot to;
  int64_t deadline = 0;
  int64_t normal_time = 0;  // From `from`.
  int64_t elapsed = 0;
  bool hop = false;
  bool hurried = false;
};

// Where an NPC is, and how it moves.
struct Walker {
  const content::Tuning* tuning = nullptr;
  Point position;
  Spot place;
  std::optional<Walk> walk;

  void StandOn(const Spot& spot);

  // Begins the walk from where it is, and picks its pace.
  void Start(Walk next, int64_t now);

  // Keeps the rest of its walk, which Start resumes.
  void Freeze();

  // Walks for one millisecond.
  void Stride();
};

}  // namespace belfry::reference
