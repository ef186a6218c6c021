#pragma once

#include <set>
#include <vector>

#include "content/model/world.h"

namespace belfry::insight {

// Some of the flags that the clock sets, each with a value.
class ClockFlags {
 public:
  ClockFlags() = default;

  // Those of `flags` that have a schedule, as `on` has them. `world` must outlive it.
  ClockFlags(const content::World& world, const std::set<content::FlagIndex>& flags,
             const std::set<content::FlagIndex>& on);

  // Whether the clock can give them all those values at some time from `from` up to, but not
  // including, `until`. A schedule's own flags and chance may go either way.
  bool ArePossibleDuring(base::GameTime from, base::GameTime until) const;

 private:
  struct Setting {
    const content::FlagSchedule* schedule = nullptr;
    bool on = false;
  };

  bool IsPossibleAt(const Setting& setting, base::GameTime time) const;

  const content::Calendar* calendar_ = nullptr;
  std::vector<Setting> settings_;
};

}  // namespace belfry::insight
