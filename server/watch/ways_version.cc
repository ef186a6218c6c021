#include "watch/ways_version.h"

#include <functional>
#include <string>

namespace belfry::watch {

uint64_t WaysVersion::Of(const sim::Simulation& simulation) {
  const sim::ScheduleContext& context = simulation.context();
  if (!context.has_closables()) return 0;
  const nav::Closure closure = context.ClosureAt(simulation.now());
  if (closure == closure_ && world_.lock() == context.shared_world()) return version_;
  world_ = context.shared_world();
  closure_ = closure;

  // A closure's number differs after a restart, and the version must not.
  const sim::World& world = context.world();
  const content::Date date = world.calendar.DateOf(simulation.now());
  std::string open;
  for (const content::Closable& way : world.closables) {
    open += context.Holds(way.when, date) ? '1' : '0';
  }
  return version_ = world.digest + std::hash<std::string>()(open);
}

}  // namespace belfry::watch
