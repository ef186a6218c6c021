#include "sim/state/raid_index.h"

#include <algorithm>

namespace belfry::sim {
namespace {

void EraseOne(RaidIndex::Serials& serials, Serial serial) {
  serials.erase(std::ranges::find(serials, serial));
}

}  // namespace

void RaidIndex::Add(const Raid& raid) {
  if (const std::optional<Box> bounds = nav::Bounds(raid.area, nav::kRoundingMm)) {
    const size_t id = std::ranges::find(in_grid_, std::optional<Serial>()) - in_grid_.begin();
    if (id == in_grid_.size()) in_grid_.emplace_back();
    in_grid_[id] = raid.serial;
    areas_.Put(id, *bounds);
  } else if (const auto* named = std::get_if<nav::NamedNpcs>(&raid.area)) {
    for (const std::string& id : named->sorted_ids) {
      by_seed_[content::SeedOf(id)].push_back(raid.serial);
    }
  } else {
    everywhere_.push_back(raid.serial);
  }
}

void RaidIndex::Remove(const Raid& raid) {
  if (nav::Bounds(raid.area)) {
    const auto entry = std::ranges::find(in_grid_, std::optional(raid.serial));
    areas_.Remove(entry - in_grid_.begin());
    entry->reset();
  } else if (const auto* named = std::get_if<nav::NamedNpcs>(&raid.area)) {
    for (const std::string& id : named->sorted_ids) {
      const auto entry = by_seed_.find(content::SeedOf(id));
      EraseOne(entry->second, raid.serial);
      if (entry->second.empty()) by_seed_.erase(entry);
    }
  } else {
    EraseOne(everywhere_, raid.serial);
  }
}

RaidIndex::Serials RaidIndex::Near(const NpcView& view) const {
  Serials near = everywhere_;
  if (const auto named = by_seed_.find(view.person().seed()); named != by_seed_.end()) {
    near.insert(near.end(), named->second.begin(), named->second.end());
  }
  if (areas_.empty()) return near;
  areas_.ForEachOverlapping(view.Bounds(),
                            [&](nav::Grid::Id id) { near.push_back(in_grid_[id].value_or(0)); });
  return near;
}

}  // namespace belfry::sim
