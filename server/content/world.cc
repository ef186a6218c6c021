#include "content/world.h"

#include <algorithm>

namespace belfry::content {
namespace {

template <typename Record>
std::optional<uint32_t> FindById(const std::vector<Record>& sorted, std::string_view id) {
  const auto found = std::ranges::lower_bound(sorted, id, std::less<>(), &Record::id);
  if (found == sorted.end() || found->id != id) return std::nullopt;
  return static_cast<uint32_t>(found - sorted.begin());
}

}  // namespace

std::optional<SpaceIndex> World::FindSpace(std::string_view name) const {
  const auto found = std::ranges::find(spaces, name);
  if (found == spaces.end()) return std::nullopt;
  return static_cast<SpaceIndex>(found - spaces.begin());
}

std::optional<MarkerIndex> World::FindMarker(std::string_view marker_id) const {
  return FindById(markers, marker_id);
}

std::optional<NpcIndex> World::FindNpc(std::string_view npc_id) const {
  return FindById(npcs, npc_id);
}

}  // namespace belfry::content
