#include "content/ids.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string_view>

namespace belfry::content {
namespace {

// A lower-case letter, then lower-case letters, digits and `marks`.
bool IsWord(std::string_view word, std::string_view marks, size_t max_length) {
  if (word.empty() || word.size() > max_length || !absl::ascii_islower(word.front())) return false;
  return std::ranges::all_of(word, [&](char c) {
    return absl::ascii_islower(c) || absl::ascii_isdigit(c) ||
           marks.find(c) != std::string_view::npos;
  });
}

bool IsContentId(std::string_view id) {
  const size_t colon = id.find(':');
  return colon != std::string_view::npos && IsWord(id.substr(0, colon), "_", 32) &&
         IsWord(id.substr(colon + 1), "_", 96);
}

bool IsPlaceId(std::string_view id) { return IsWord(id, "_:-", 96); }

Name ReadId(const Value& value, bool (*matches)(std::string_view), std::string_view expected) {
  auto id = ReadReference(value);
  if (!id) return {};
  if (!matches(id->text)) value.MustBe(expected);
  return *std::move(id);
}

}  // namespace

Name ReadContentId(const Value& value) {
  return ReadId(value, IsContentId,
                R"(a package and a name like "core:baker" (up to 32 and 96 of a-z, 0-9 and _, )"
                "each starting with a letter)");
}

Name ReadPlaceId(const Value& value) {
  return ReadId(value, IsPlaceId,
                R"(a name like "farm-gate" (up to 96 of a-z, 0-9, _, : and -, )"
                "starting with a letter)");
}

std::optional<Name> ReadReference(const Value& value) {
  auto text = value.AsText();
  if (!text) return std::nullopt;
  return Name{*std::move(text), value.location()};
}

}  // namespace belfry::content
