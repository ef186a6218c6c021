#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

// Joins the words of a value that was typed with spaces and no quotes, as in `--until d2 6:40 PM`,
// `for=1 hour 30 min` or `radius=4 m`.
namespace belfry::cli {

enum class ValueType : uint8_t { kWord, kTime, kDuration, kDurations, kLengths, kList };

// Adds to `value` the words at the start of `next` that continue it, and returns how many.
size_t ContinueValue(ValueType type, std::string& value, std::span<const std::string> next);

// A program's arguments, with one word for the value of each `--option`.
std::vector<std::string> JoinOptionValues(
    std::span<const std::string> arguments,
    const std::function<ValueType(const std::string& option)>& type_of);

}  // namespace belfry::cli
