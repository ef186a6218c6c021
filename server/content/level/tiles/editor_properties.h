#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/json/json_file.h"
#include "content/json/value.h"
#include "content/level/select/map_query.h"
#include "content/level/tiles/tile_rules.h"
#include "content/link/draft.h"
#include "content/report.h"

namespace belfry::content {

// The properties of an object in the editor, as the JSON fields that they stand for. So they are
// read and checked as a document's are, and their errors are reported at the object.
class EditorProperties {
 public:
  EditorProperties(const MapItem& item, Report& report);
  EditorProperties(const EditorProperties&) = delete;
  EditorProperties& operator=(const EditorProperties&) = delete;

  // An object with facing_deg, zone, animals, queue, for and one_way, where the editor gives them.
  Value fields() const { return json_ ? Value(*json_, report_) : Value(); }

  ConditionDraft When() const;
  std::string Data() const;

 private:
  const MapItem& item_;
  Report& report_;
  std::optional<JsonFile> json_;
};

// The properties that are read from an object of this kind, beside "id" and "name".
std::vector<std::string_view> PropertiesOfKind(ObjectKind kind);

// The property of this name, in any letter case. Null if there is none, or if it is empty.
const levels::Property* EditorProperty(const MapItem& item, std::string_view name);

}  // namespace belfry::content
