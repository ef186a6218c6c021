#include "content/json/fields.h"

#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/keyword.h"
#include "base/spelling.h"
#include "content/units.h"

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

// The error for a field that is written one level from where it belongs. Empty for any other.
std::string WhereItBelongs(std::string_view name, std::string_view owner,
                           std::span<const std::string_view> known) {
  struct Nested {
    std::string_view name;
    std::string_view parent;
    std::string_view example;
  };
  constexpr Nested kNested[] = {{"chance", "when", "0.3"},
                                {"days", "when", "[1]"},
                                {"weekdays", "when", R"(["fri"])"},
                                {"seasons", "when", R"(["winter"])"},
                                {"flags", "when", R"(["rain"])"},
                                {"not_flags", "when", R"(["rain"])"},
                                {"every_minutes", "repeat", R"(60, "until": "18:00")"}};
  const auto* nested = std::ranges::find(kNested, name, &Nested::name);
  if (nested != std::end(kNested) && absl::c_linear_search(known, nested->parent)) {
    return absl::StrFormat(R"("%1$s" goes inside this %2$s's "%3$s", as in "%3$s": {"%1$s": %4$s})",
                           name, owner, nested->parent, nested->example);
  }
  if (owner == "plan" && (name == "until" || name == "vary_minutes" || name == "repeat")) {
    return absl::StrFormat(R"("%s" belongs to the entry, beside its "plans")", name);
  }
  return "";
}

}  // namespace

Fields::Fields(const Value& object, std::string_view owner, std::span<const std::string_view> known)
    : object_(object), owner_(owner) {
  if (!object.is_object()) {
    object.MustBe("an object");
    return;
  }
  object.ForEachField([&](const Value& field) {
    if (field.name().starts_with('$') || absl::c_linear_search(known, field.name())) return;
    const auto length = std::ranges::find(known, field.name(), NameInMetres);
    if (length == known.end() || field.name().empty()) {
      Refuse(field, known);
    } else if (!field.is_null()) {
      AddInMetres(*length, field);
    }
  });
}

Value Fields::operator[](std::string_view name) const {
  for (const auto& [length, field] : in_metres_) {
    if (length == name) return field;
  }
  return object_.Field(name);
}

Value Fields::Required(std::string_view name) const {
  if (!LeftOut(name)) return (*this)[name];
  const std::string in_metres = NameInMetres(name);
  object_.Error(absl::StrFormat("this %s needs %s%s", owner_, base::Quoted(name),
                                in_metres.empty() ? "" : " or " + base::Quoted(in_metres)));
  return {};
}

bool Fields::LeftOut(std::string_view name) const {
  return object_.is_object() && !(*this)[name].present() && !absl::c_linear_search(misspelt_, name);
}

bool Fields::Understood(std::initializer_list<std::string_view> names) const {
  const auto has_errors = [&](std::string_view name) { return (*this)[name].HasErrors(); };
  return object_.is_object() && all_known_ && std::ranges::none_of(names, has_errors);
}

void Fields::AddInMetres(std::string_view name, const Value& field) {
  if (object_.Field(name).present()) {
    field.ErrorAtName(absl::StrFormat("this %s has both %s and %s; keep one", owner_,
                                      base::Quoted(name), base::Quoted(field.name())));
    all_known_ = false;
  }
  in_metres_.emplace_back(name, field);
}

void Fields::Refuse(const Value& field, std::span<const std::string_view> known) {
  all_known_ = false;
  if (std::string advice = WhereItBelongs(field.name(), owner_, known); !advice.empty()) {
    return field.ErrorAtName(std::move(advice));
  }
  std::vector<std::string> spellings;
  for (const std::string_view name : known) {
    spellings.emplace_back(name);
    if (std::string other = NameInMetres(name); !other.empty())
      spellings.push_back(std::move(other));
  }
  const std::vector<std::string_view> all(spellings.begin(), spellings.end());
  const base::NearestName nearest = Nearest(field.name(), all);
  const auto length = std::ranges::find(known, nearest.nearest(), NameInMetres);
  const bool is_length = !nearest.nearest().empty() && length != known.end();
  misspelt_.emplace_back(is_length ? *length : nearest.nearest());
  field.ErrorAtName(absl::StrFormat("unknown field %s in this %s%s", base::Quoted(field.name()),
                                    owner_, Advice(nearest, all)));
}

std::optional<size_t> ReadWord(const Value& value, std::span<const std::string_view> words,
                               std::string_view noun) {
  const auto word = value.AsText();
  if (!word) return std::nullopt;
  const std::string typed(absl::StripAsciiWhitespace(*word));
  const auto found = std::ranges::find_if(
      words, [&](std::string_view keyword) { return base::IsKeyword(typed, keyword); });
  if (found != words.end()) return found - words.begin();

  value.Error(absl::StrFormat("unknown %s %s%s", noun.empty() ? value.name() : noun,
                              base::Quoted(*word), Advice(Nearest(*word, words), words)));
  return std::nullopt;
}

}  // namespace belfry::content
