#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "content/json/fields.h"
#include "content/json/value.h"
#include "content/level/select/selector.h"

namespace belfry::content {

// The items of a list, or else the value itself.
std::vector<Value> OneOrMany(const Value& value);

// Text, numbers, true or false; one, or a list.
Wildcards ReadWildcards(const Value& value);

// One selector, or a list.
Selectors ReadSelectors(const Value& value);

// For an object that is a selector with the further fields `more`.
Fields SelectorFields(const Value& object, std::string_view owner,
                      std::initializer_list<std::string_view> more);
Selector ReadSelector(const Value& object, const Fields& fields, bool has_placeholders = false);

}  // namespace belfry::content
