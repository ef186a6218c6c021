#include "content/json/fields.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/spelling.h"

namespace belfry::content {
namespace {

base::NearestName Nearest(std::string_view wrong, std::span<const std::string_view> known) {
  base::NearestName nearest(wrong);
  for (const std::string_view name : known) nearest.Consider(name);
  return nearest;
}

// The nearest name or, if none is near, all of them.
std::string Advice(const base::NearestName& nearest, std::span<const std::string_view> known) {
  if (!nearest.nearest().empty()) return nearest.Hint();
  return " (expected one of: " + absl::StrJoin(known, ", ", absl::StreamFormatter()) + ")";
}

}  // namespace

Fields::Fields(const Value& object, std::string_view owner,
               std::initializer_list<std::string_view> known)
    : object_(object), owner_(owner) {
  if (!object.is_object()) {
    object.MustBe("an object");
    return;
  }
  for (const Value& field : object.AllFields()) {
    if (field.name().starts_with('$') || absl::c_linear_search(known, field.name())) continue;
    Refuse(field, known);
  }
}

Value Fields::Required(std::string_view name) const {
  if (LeftOut(name)) object_.Error(absl::StrFormat("this %s needs %s", owner_, base::Quoted(name)));
  return object_.Field(name);
}

bool Fields::LeftOut(std::string_view name) const {
  return object_.is_object() && !object_.Field(name).present() &&
         !absl::c_linear_search(misspelt_, name);
}

bool Fields::Understood(std::initializer_list<std::string_view> names) const {
  const auto has_errors = [&](std::string_view name) { return object_.Field(name).HasErrors(); };
  return object_.is_object() && all_known_ && std::ranges::none_of(names, has_errors);
}

void Fields::Refuse(const Value& field, std::span<const std::string_view> known) {
  const std::string what = absl::StrFormat("%s in this %s", base::Quoted(field.name()), owner_);
  const base::NearestName nearest = Nearest(field.name(), known);
  misspelt_.push_back(nearest.nearest());
  field.ErrorAtName("unknown field " + what + Advice(nearest, known));
  all_known_ = false;
}

std::optional<size_t> ReadWord(const Value& value, std::span<const std::string_view> words,
                               std::string_view noun) {
  const auto word = value.AsText();
  if (!word) return std::nullopt;
  const auto found = std::ranges::find(words, *word);
  if (found != words.end()) return found - words.begin();

  value.Error(absl::StrFormat("unknown %s %s%s", noun.empty() ? value.name() : noun,
                              base::Quoted(*word), Advice(Nearest(*word, words), words)));
  return std::nullopt;
}

}  // namespace belfry::content
