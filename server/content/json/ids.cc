#include "content/json/ids.h"

#include "content/model/limits.h"

namespace belfry::content {

Name ReadId(const Value& value, Pattern pattern) {
  auto id = ReadReference(value);
  if (!id) return {};
  if (const std::string problem = pattern(id->text); !problem.empty()) value.Refuse(problem);
  return *std::move(id);
}

std::vector<Name> ReadIds(const std::vector<Value>& items, Pattern pattern) {
  std::vector<Name> ids;
  for (const Value& item : items) {
    Name id = ReadId(item, pattern);
    if (!item.HasErrors()) ids.push_back(std::move(id));
  }
  return ids;
}

std::optional<Name> ReadReference(const Value& value) {
  auto text = value.AsText();
  if (!text) return std::nullopt;
  return Name{*std::move(text), value.location()};
}

std::vector<Name> ReadReferences(const Value& list) {
  std::vector<Name> references;
  for (const Value& item : list.AsList()) {
    if (auto reference = ReadReference(item)) references.push_back(*std::move(reference));
  }
  return references;
}

std::vector<std::string> ReadNames(const Value& list) {
  return TextsOf(ReadIds(list.AsList(0, kMaxNames), NameProblem));
}

std::vector<std::string> ReadAnimals(const Value& list) {
  return TextsOf(ReadIds(list.AsList(0, kMaxAnimals), ContentIdProblem));
}

}  // namespace belfry::content
