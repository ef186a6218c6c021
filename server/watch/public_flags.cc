#include "watch/public_flags.h"

#include <algorithm>
#include <utility>

namespace belfry::watch {

PublicFlags::Version PublicFlags::Latest() {
  if (!std::exchange(outdated_, false)) return {revision_, &list_};
  const sim::World& world = simulation_.world();
  v1::WatchResponse::PublicFlags list;
  for (const sim::FlagIndex flag : world.public_flags) {
    if (simulation_.context().IsOn(flag)) list.add_on(world.flags[flag]);
  }
  if (!std::ranges::equal(list.on(), list_.on())) {
    list_ = std::move(list);
    ++revision_;
  }
  return {revision_, &list_};
}

}  // namespace belfry::watch
