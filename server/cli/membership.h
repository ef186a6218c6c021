#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "cli/commands.h"
#include "etcd/member.h"

namespace belfry::cli {

// What the flags for many shards ask for: null without --etcd. It has not connected yet.
absl::StatusOr<std::shared_ptr<etcd::Member>> MemberFrom(const ServeFlags& flags);

}  // namespace belfry::cli
