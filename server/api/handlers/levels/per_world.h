#pragma once

#include <memory>
#include <optional>

#include "content/model/world.h"

namespace belfry::api {

// A table that is built from a World on first use, and again after a reload.
template <typename Table>
class PerWorld {
 public:
  const Table& Of(const std::shared_ptr<const content::World>& world) {
    if (table_ && world_.lock() == world) return *table_;
    world_ = world;
    return table_.emplace(*world);
  }

 private:
  std::weak_ptr<const content::World> world_;
  std::optional<Table> table_;
};

}  // namespace belfry::api
