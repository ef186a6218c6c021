#include "engine/commands/marker_renames.h"

#include <absl/container/flat_hash_set.h>

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "belfry/v1/order.pb.h"
#include "belfry/v1/raid.pb.h"
#include "belfry/v1/spawn.pb.h"

namespace belfry::engine {
namespace {

using Kind = DirectionTable::Kind;
using Markers = std::span<const store::MarkerRecord>;

// The ids of `markers` that `others` lack, by their points.
std::map<store::PointRecord, std::vector<std::string>> OnlyIn(Markers markers, Markers others) {
  absl::flat_hash_set<std::string_view> shared;
  for (const store::MarkerRecord& other : others) shared.insert(other.id);
  std::map<store::PointRecord, std::vector<std::string>> ids;
  for (const store::MarkerRecord& marker : markers) {
    if (!shared.contains(marker.id)) ids[marker.at].push_back(marker.id);
  }
  return ids;
}

}  // namespace

MarkerRenames::MarkerRenames(Markers before, Markers after) {
  auto added = OnlyIn(after, before);
  for (const auto& [point, removed] : OnlyIn(before, after)) {
    if (removed.size() == 1 && added[point].size() == 1)
      new_ids_[removed.front()] = added[point].front();
  }
}

store::Edits MarkerRenames::EditsTo(const DirectionTable& direction_table) const {
  store::Edits edits;
  if (new_ids_.empty()) return edits;
  for (const Kind kind : {Kind::kAnimals, Kind::kOrder, Kind::kRaid, Kind::kSpawned}) {
    for (const DirectionTable::Record& record : direction_table.From(kind, "")) {
      DirectionTable::Record renamed = Renamed(record);
      if (renamed == record) continue;
      edits.erase.push_back(record.key);
      edits.put.push_back(std::move(renamed));
    }
  }
  return edits;
}

DirectionTable::Record MarkerRenames::Renamed(DirectionTable::Record record) const {
  if (record.key.kind == Kind::kAnimals) {
    Rename(record.key.id);
  } else if (record.key.kind == Kind::kOrder) {
    auto order = BodyOf<v1::Order>(record);
    for (v1::Plan& plan : *order.mutable_plans()) {
      for (v1::Place& place : *plan.mutable_places()) Rename(*place.mutable_marker());
    }
    record.body = order.SerializeAsString();
  } else if (record.key.kind == Kind::kRaid) {
    auto raid = BodyOf<v1::Raid>(record);
    if (raid.has_rally()) Rename(*raid.mutable_rally()->mutable_marker());
    record.body = raid.SerializeAsString();
  } else if (record.key.kind == Kind::kSpawned) {
    auto newcomer = BodyOf<v1::Newcomer>(record);
    Rename(*newcomer.mutable_home());
    record.body = newcomer.SerializeAsString();
  }
  return record;
}

void MarkerRenames::Rename(std::string& marker_id) const {
  if (const auto found = new_ids_.find(marker_id); found != new_ids_.end()) {
    marker_id = found->second;
  }
}

}  // namespace belfry::engine
