#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "chaos/checks/checks.h"
#include "chaos/checks/history.h"

namespace belfry::chaos {

// How often something happened in a run.
struct Total {
  std::string what;
  int64_t count = 0;
  bool needed = false;  // Without it, some check would pass vacuously.
};

std::vector<Total> Totals(const History& history);

// The run was not vacuous: all that is needed happened.
Findings CheckCoverage(const History& history);

}  // namespace belfry::chaos
