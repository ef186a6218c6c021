#pragma once

#include <map>
#include <string>
#include <vector>

#include "content/model/types.h"

namespace belfry::content {

// Interns space names: each new one is appended to the world's list.
class Spaces {
 public:
  explicit Spaces(std::vector<std::string>& names) : names_(names) {
    for (SpaceIndex space = 0; space < names.size(); ++space) indices_.emplace(names[space], space);
  }

  SpaceIndex IndexOf(const std::string& name) {
    const auto [found, added] = indices_.try_emplace(name, names_.size());
    if (added) names_.push_back(name);
    return found->second;
  }

 private:
  std::vector<std::string>& names_;
  std::map<std::string, SpaceIndex> indices_;
};

}  // namespace belfry::content
