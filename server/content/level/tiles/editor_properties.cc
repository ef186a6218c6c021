#include "content/level/tiles/editor_properties.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <json/writer.h>

#include <variant>

#include "base/keyword.h"
#include "content/json/read_condition.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

constexpr const char* kConditionParts[] = {"seasons", "weekdays", "days", "flags", "not_flags"};

// From a list, or from text with commas.
Json::Value JsonListOf(const levels::Property& property) {
  Json::Value list(Json::arrayValue);
  for (const levels::Property& item : property.items) list.append(item.text);
  for (const auto word :
       absl::StrSplit(property.text, absl::ByAnyChar(",\n"), absl::SkipWhitespace())) {
    list.append(std::string(absl::StripAsciiWhitespace(word)));
  }
  return list;
}

std::string FieldsAsJson(const MapItem& item) {
  Json::Value fields(Json::objectValue);
  for (const char* name : {"facing_deg", "zone", "one_way", "queue"}) {
    if (const auto* property = EditorProperty(item, name)) fields[name] = property->text;
  }
  for (const char* name : {"animals", "for"}) {
    if (const auto* list = EditorProperty(item, name)) fields[name] = JsonListOf(*list);
  }
  if (const auto* chance = EditorProperty(item, "chance")) fields["when"]["chance"] = chance->text;
  for (const char* part : kConditionParts) {
    if (const auto* list = EditorProperty(item, part)) fields["when"][part] = JsonListOf(*list);
  }
  return fields.empty() ? "{}" : Json::writeString(Json::StreamWriterBuilder(), fields);
}

}  // namespace

EditorProperties::EditorProperties(const MapItem& item, Report& report)
    : item_(item),
      report_(report),
      json_(ParseJson(*report.Pin(item.object->where, FieldsAsJson(item)).file, report)) {}

ConditionDraft EditorProperties::When() const {
  const Value parts = fields().Field("when");
  const levels::Property* whole = EditorProperty(item_, "when");
  if (whole == nullptr) return ReadCondition(parts);
  const Location where = report_.Pin(item_.object->where, R"({"when": )" + whole->text + "\n}",
                                     R"(in the JSON of the property "when": )");
  if (parts.present()) {
    parts.Error(R"(this object has both "when" and parts of one as properties; keep one)");
  }
  const std::optional<JsonFile> json = ParseJson(*where.file, report_);
  return json ? ReadCondition(Value(*json, report_).Field("when")) : ConditionDraft();
}

std::string EditorProperties::Data() const {
  const levels::Property* property = EditorProperty(item_, "data");
  if (property == nullptr) return "";
  std::variant<std::string, DataProblem> data = ToData(property->text);
  if (const auto* problem = std::get_if<DataProblem>(&data)) {
    report_.Add(report_.Pin(item_.object->where), R"(the property "data" )" + problem->text);
    return "";
  }
  return std::get<std::string>(std::move(data));
}

std::vector<std::string_view> PropertiesOfKind(ObjectKind kind) {
  if (kind == ObjectKind::kSeat) return {"marker", "facing_deg", "for"};
  if (kind == ObjectKind::kRoom) return {"data"};
  std::vector<std::string_view> names = {"data", "when", "chance"};
  names.insert(names.end(), std::begin(kConditionParts), std::end(kConditionParts));
  if (kind == ObjectKind::kMarker)
    names.insert(names.end(), {"facing_deg", "zone", "animals", "queue"});
  if (kind == ObjectKind::kDoor) names.insert(names.end(), {"to", "one_way", "facing_deg"});
  return names;
}

const levels::Property* EditorProperty(const MapItem& item, std::string_view name) {
  for (const levels::Properties* list : item.properties) {
    if (list == nullptr) continue;
    for (const levels::Property& property : *list) {
      if (!base::IsKeyword(property.name, name)) continue;
      // Tiled writes 0 for a reference to no object.
      const bool is_unset =
          property.kind == levels::Property::Kind::kObject && property.text == "0";
      return is_unset || (property.text.empty() && property.items.empty()) ? nullptr : &property;
    }
  }
  return nullptr;
}

}  // namespace belfry::content
