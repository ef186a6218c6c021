#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/json/value.h"
#include "content/link/names.h"

namespace belfry::content {

// One of the checks of limits.h, such as ContentIdProblem.
using Pattern = std::string (*)(std::string_view text);

// Reports an id that does not match `pattern` but still returns it, so that references to it
// resolve. The text is empty if the value is absent or not a string.
Name ReadId(const Value& value, Pattern pattern);

// The items that match `pattern`. The others are reported.
std::vector<Name> ReadIds(const std::vector<Value>& items, Pattern pattern);

// A reference to an id. It needs no pattern, since only ids that exist will resolve.
std::optional<Name> ReadReference(const Value& value);
std::vector<Name> ReadReferences(const Value& list);

// A list of clips or topics.
std::vector<std::string> ReadNames(const Value& list);
std::vector<std::string> ReadAnimals(const Value& list);

}  // namespace belfry::content
