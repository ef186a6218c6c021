#include "content/unsupported.h"

#include <map>
#include <vector>

namespace belfry::content {

std::span<const std::string_view> UnsupportedNames(std::string_view owner) {
  static const std::map<std::string_view, std::vector<std::string_view>> kUnsupported = {
      {"kind", {"road", "room", "interaction", "demeanour"}},
      {"mode", {"pet", "patrol"}},
      {"world", {"earshot_mm", "seasons", "days_per_season", "weekdays", "flags"}},
      {"marker", {"zone", "seats", "animals", "when"}},
      {"npc", {"variants", "relationship"}},
      {"routine", {"defends", "idle", "shifts", "topics", "data"}},
      {"entry", {"seasons", "when", "data"}},
      {"plan", {"animals", "animations", "topics", "with", "when", "places", "wait_minutes"}},
      {"place", {"data"}},
  };
  const auto found = kUnsupported.find(owner);
  if (found == kUnsupported.end()) return {};
  return found->second;
}

std::string NotSupported(std::string_view what) {
  return "this version of Belfry does not support " + std::string(what);
}

}  // namespace belfry::content
