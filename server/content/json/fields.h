#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "content/json/value.h"

namespace belfry::content {

// The fields of one object, such as a marker or a plan. A length goes by its name in millimetres,
// whichever unit it was written in.
class Fields {
 public:
  // Reports an `object` that is none, and each of its fields that is not `known`. `owner` is what
  // messages call it.
  Fields(const Value& object, std::string_view owner, std::span<const std::string_view> known);
  Fields(const Value& object, std::string_view owner, std::initializer_list<std::string_view> known)
      : Fields(object, owner, std::span(known.begin(), known.end())) {}

  Value operator[](std::string_view name) const;

  // The same, but it is an error if the field was left out.
  Value Required(std::string_view name) const;

  // Whether the field is missing, and no error so far explains that. A misspelt field is one
  // mistake, so it does not also count as left out.
  bool LeftOut(std::string_view name) const;

  // Whether the fields `names`, once read, are sure to mean what the writer meant: none of them
  // has an error, and there is no unknown field that may have been meant as one.
  bool Understood(std::initializer_list<std::string_view> names) const;

 private:
  void AddInMetres(std::string_view name, const Value& field);
  void Refuse(const Value& field, std::span<const std::string_view> known);

  Value object_;
  std::string_view owner_;
  std::vector<std::pair<std::string_view, Value>> in_metres_;
  std::vector<std::string> misspelt_;
  bool all_known_ = true;
};

// The position in `words` of the keyword that `value` holds, in any letter case. Messages call it
// `noun`, or else by the name of its field.
std::optional<size_t> ReadWord(const Value& value, std::span<const std::string_view> words,
                               std::string_view noun = {});

// The same for an enum whose values `words` names in order.
template <typename Enum>
std::optional<Enum> ReadChoice(const Value& value, std::span<const std::string_view> words) {
  const auto position = ReadWord(value, words);
  if (!position) return std::nullopt;
  return static_cast<Enum>(*position);
}

}  // namespace belfry::content
