#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "content/json/json_file.h"
#include "content/model/world.h"
#include "content/report.h"
#include "content/units.h"

namespace belfry::content {

// A JSON value that knows where it was written. Each As function gives it as one of the content's
// types, or reports why it is not one and gives nothing.
//
// A Value may be absent, like a field that was left out. Then it gives nothing and reports nothing,
// so `fields["rate"].AsNumber(1, 100).value_or(60)` reads a field that has a default.
class Value {
 public:
  Value() = default;
  Value(const JsonFile& file, Report& report) : Value(file, file.tree.root(), report) {}
  Value(const JsonFile& file, const JsonNode& document, Report& report)
      : json_(&document), file_(&file), report_(&report) {}

  bool present() const { return json_ != nullptr; }
  bool is_list() const { return Is(JsonNode::Type::kList); }
  bool is_object() const { return Is(JsonNode::Type::kObject); }
  bool is_text() const { return Is(JsonNode::Type::kText); }

  // A number, true or false may be in quotes, as spreadsheets export them.
  std::optional<bool> AsBool() const;
  std::optional<std::string> AsText() const;
  std::optional<double> AsNumber(double min, double max) const;
  std::optional<int64_t> AsInteger(int64_t min, int64_t max) const;
  // To the nearest millimetre, from a field in millimetres or in metres.
  std::optional<int64_t> AsLength(int64_t min_mm, int64_t max_mm) const;
  std::optional<Point> AsPoint() const;
  std::optional<Facing> AsFacing() const;
  // [low, high], in that order, each read by AsInteger or AsLength. An empty list is the same as
  // none.
  using EndReader = std::optional<int64_t> (Value::*)(int64_t, int64_t) const;
  std::optional<std::pair<int32_t, int32_t>> AsRange(EndReader read, int32_t min,
                                                     int32_t max) const;
  std::vector<Value> AsList() const;
  // Reports a list of another length, and gives no more than `max` of its items.
  std::vector<Value> AsList(size_t min, size_t max) const;
  // Any value, as compact JSON.
  std::string AsData() const;

  // A decimal number of `Unit`s, to the nearest millisecond.
  template <typename Unit>
  std::optional<GameDuration> AsDuration(double min, Unit max) const {
    const auto count = AsNumber(min, static_cast<double>(max.count()));
    if (!count) return std::nullopt;
    return GameDuration(std::llround(*count * GameDuration(Unit(1)).count()));
  }

  // Whether an error has been reported in this value or any part of it.
  bool HasErrors() const;

  // The field `name` of an object. Absent if there is none, or if it is null.
  Value Field(std::string_view name) const;

  // A point, or a length as its x, before rounding. Reports nothing, and gives 0 for a non-number.
  WrittenPoint AsWritten() const;

  // Warns, once for each file and field, if this field is in millimetres and `size` looks like
  // metres. The size is by default that of the length or the offset which the field holds.
  void AskIfMetres(Measure measure, std::optional<WrittenSize> size = {}) const;

  // The rest need a value that is present.

  bool is_null() const { return Is(JsonNode::Type::kNull); }
  // All the fields of an object, null ones included: as they were written, or in order of name.
  template <typename Visit>
  void ForEachField(const Visit& visit) const {
    json_->ForEachChild([&](const JsonNode& field) { visit(Child(&field, field.name, false)); });
  }
  std::vector<Value> AllFields() const;
  std::string_view text() const { return json_->text; }  // Of a scalar.
  // An empty list, false or zero: the values that mean the same as leaving a field out.
  bool IsNothing() const;

  std::string_view name() const { return name_; }
  std::string_view source() const;
  Location location() const;
  Location name_location() const;  // Of the field that holds it.

  void Error(std::string message) const;
  void ErrorAtName(std::string message) const;
  // Reports `"rate" must be <expected>, not <this>`.
  std::nullopt_t MustBe(std::string_view expected) const;
  // The same for a `problem` that starts with "must be", as those of limits.h do.
  std::nullopt_t Refuse(std::string_view problem) const;

 private:
  bool Is(JsonNode::Type type) const { return present() && json_->type == type; }
  Value Child(const JsonNode* json, std::string_view name, bool in_list) const;
  std::string_view TrimmedText() const;  // Empty unless it is text.
  std::string Describe() const;
  std::optional<double> Number() const;
  std::string_view NumberText() const;
  bool IsAmbiguousText() const;
  void AskIfThousands() const;
  std::nullopt_t RefuseNumber(std::string_view expected) const;

  const JsonNode* json_ = nullptr;
  const JsonFile* file_ = nullptr;
  Report* report_ = nullptr;
  std::string_view name_;  // Of the field that holds it. Empty for a document.
  bool in_list_ = false;
};

}  // namespace belfry::content
