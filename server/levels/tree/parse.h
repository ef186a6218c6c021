#pragma once

#include <string_view>

#include "levels/tree/tree.h"

// Each gives `tree` the nodes of `text`, or throws Refusal.
namespace belfry::levels {

void ParseXml(std::string_view text, Tree& tree);

void ParseJson(std::string_view text, Tree& tree);

}  // namespace belfry::levels
