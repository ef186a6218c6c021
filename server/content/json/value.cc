#include "content/json/value.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>

#include "base/keyword.h"
#include "base/spelling.h"
#include "content/json/tokens.h"
#include "content/model/limits.h"
#include "content/warning_codes.h"

namespace belfry::content {

std::optional<bool> Value::AsBool() const {
  if (!present()) return std::nullopt;
  if (Is(JsonNode::Type::kBool)) return text() == "true";
  const std::string_view word = TrimmedText();
  if (base::IsKeyword(word, "true")) return true;
  if (base::IsKeyword(word, "false")) return false;
  return MustBe("true or false");
}

std::optional<std::string> Value::AsText() const {
  if (!present()) return std::nullopt;
  if (!is_text()) return MustBe("text in double quotes");
  return std::string(text());
}

std::optional<double> Value::AsNumber(double min, double max) const {
  if (!present()) return std::nullopt;
  const std::optional<double> number = Number();
  if (number && *number >= min && *number <= max) return number;
  return RefuseNumber(absl::StrFormat("a number from %.10g to %.10g", min, max));
}

std::optional<int64_t> Value::AsInteger(int64_t min, int64_t max) const {
  if (!present()) return std::nullopt;
  const std::optional<double> number = IsAmbiguousText() ? std::nullopt : Number();
  if (number && *number == std::trunc(*number) && *number >= static_cast<double>(min) &&
      *number <= static_cast<double>(max)) {
    AskIfThousands();
    return static_cast<int64_t>(*number);
  }
  return RefuseNumber(absl::StrCat("a whole number from ", min, " to ", max));
}

std::optional<int64_t> Value::AsLength(int64_t min_mm, int64_t max_mm) const {
  if (!present()) return std::nullopt;
  const bool in_metres = IsInMetres(name_);
  const auto min = static_cast<double>(min_mm);
  const auto max = static_cast<double>(max_mm);
  if (const auto number = !in_metres && IsAmbiguousText() ? std::nullopt : Number()) {
    if (!in_metres) AskIfThousands();
    const double mm = RoundToMillimetres(*number, in_metres);
    if (mm >= min && mm <= max) return static_cast<int64_t>(mm);
  }
  const double unit = in_metres ? 1000 : 1;
  return RefuseNumber(absl::StrFormat("a number of %s from %.10g to %.10g",
                                      in_metres ? "metres" : "millimetres", min / unit,
                                      max / unit));
}

std::optional<Point> Value::AsPoint() const {
  if (!present()) return std::nullopt;
  if (!is_list() || json_->size < 2 || json_->size > 3) {
    return MustBe(IsInMetres(name_) ? "[x, y] or [x, y, z] in metres"
                                    : "[x, y] or [x, y, z] in millimetres");
  }
  std::vector<int32_t> axes;
  for (const Value& axis : AsList()) {
    if (const auto mm = axis.AsLength(-base::kMaxCoordinate, base::kMaxCoordinate)) {
      axes.push_back(static_cast<int32_t>(*mm));
    }
  }
  if (axes.size() != json_->size) return std::nullopt;
  return Point{.x = axes[0], .y = axes[1], .z = axes.size() == 3 ? axes[2] : 0};
}

std::optional<Facing> Value::AsFacing() const {
  const auto degrees = AsNumber(-360, 360);
  if (!degrees) return std::nullopt;
  return static_cast<Facing>((std::lround(*degrees) + 360) % 360);
}

std::optional<std::pair<int32_t, int32_t>> Value::AsRange(EndReader read, int32_t min,
                                                          int32_t max) const {
  if (!present() || (is_list() && json_->size == 0)) return std::nullopt;
  if (!is_list() || json_->size != 2) return MustBe("[low, high]");
  const std::vector<Value> ends = AsList();
  const std::optional<int64_t> low = (ends[0].*read)(min, max);
  const std::optional<int64_t> high = (ends[1].*read)(min, max);
  if (!low || !high) return std::nullopt;
  if (*low <= *high) return std::pair<int32_t, int32_t>(*low, *high);
  Error(absl::StrFormat("%s must be [low, high], but %s is above %s", base::Quoted(name_),
                        ends[0].Describe(), ends[1].Describe()));
  return std::nullopt;
}

std::vector<Value> Value::AsList() const {
  std::vector<Value> items;
  if (json_ != nullptr && is_list()) {
    items.reserve(json_->size);
    json_->ForEachChild(
        [&](const JsonNode& item) { items.push_back(Child(&item, name_, /*in_list=*/true)); });
  } else if (present()) {
    MustBe("a list");
  }
  return items;
}

std::vector<Value> Value::AsList(size_t min, size_t max) const {
  std::vector<Value> items = AsList();
  if (is_list() && (items.size() < min || items.size() > max)) {
    MustBe(min == 0 ? absl::StrCat("a list of at most ", max)
                    : absl::StrCat("a list of ", min, " to ", max));
  }
  if (items.size() > max) items.resize(max);
  return items;
}

std::string Value::AsData() const {
  if (!present()) return "";
  std::string data = Compact(source());
  if (data.size() <= kMaxDataBytes) return data;
  Error(absl::StrFormat("%s takes %d bytes as compact JSON, and the limit is %d",
                        base::Quoted(name_), data.size(), kMaxDataBytes));
  return "";
}

bool Value::HasErrors() const {
  return present() && report_->HasErrorsIn(location(), source().size());
}

Value Value::Field(std::string_view name) const {
  if (!is_object()) return {};
  const JsonNode* field = json_->Find(name);
  const bool is_null = field != nullptr && field->type == JsonNode::Type::kNull;
  return Child(is_null ? nullptr : field, name, /*in_list=*/false);
}

WrittenPoint Value::AsWritten() const {
  WrittenPoint point{.in_metres = IsInMetres(name_)};
  if (!present()) return point;
  const std::vector<Value> axes = is_list() ? AsList() : std::vector{*this};
  for (size_t axis = 0; axis < std::min(axes.size(), point.mm.size()); ++axis) {
    const double number = axes[axis].Number().value_or(0);
    point.mm[axis] = point.in_metres ? number * 1000 : number;
    if (!point.in_metres && IsDecimal(number, axes[axis].NumberText())) point.is_decimal = true;
  }
  return point;
}

void Value::AskIfMetres(Measure measure, std::optional<WrittenSize> size) const {
  if (!present() || IsInMetres(name_)) return;
  if (!LooksLikeMetres(size ? *size : AsWritten().Magnitude(), measure)) return;
  report_->WarnOnceInFile(
      location(), kUnits,
      absl::StrFormat("%s is in millimetres, and this is very few of them; if metres were meant, "
                      "write %s",
                      base::Quoted(name_), base::Quoted(NameInMetres(name_))));
}

std::vector<Value> Value::AllFields() const {
  std::vector<Value> fields;
  fields.reserve(json_->size);
  ForEachField([&](const Value& field) { fields.push_back(field); });
  std::ranges::sort(fields, {}, &Value::name);
  return fields;
}

bool Value::IsNothing() const {
  if (is_list()) return json_->size == 0;
  return Is(JsonNode::Type::kBool) ? text() == "false" : Number() == 0;
}

std::string_view Value::source() const {
  return file_->text().substr(json_->range.begin, json_->range.end - json_->range.begin);
}

Location Value::location() const { return {file_->source, json_->range.begin}; }

void Value::Error(std::string message) const { report_->Add(location(), std::move(message)); }

Location Value::name_location() const { return {file_->source, json_->name_offset}; }

void Value::ErrorAtName(std::string message) const {
  report_->Add(name_location(), std::move(message));
}

std::nullopt_t Value::MustBe(std::string_view expected) const {
  return Refuse("must be " + std::string(expected));
}

std::nullopt_t Value::Refuse(std::string_view problem) const {
  const std::string subject =
      name_.empty() ? "a document" : (in_list_ ? "each item of " : "") + base::Quoted(name_);
  Error(subject + " " + std::string(problem) + ", not " + Describe());
  return std::nullopt;
}

Value Value::Child(const JsonNode* json, std::string_view name, bool in_list) const {
  Value child = *this;
  child.json_ = json;
  child.name_ = name;
  child.in_list_ = in_list;
  return child;
}

// In quotes it has the same grammar as without them, and may have a plus sign.
std::optional<double> Value::Number() const {
  std::string_view digits = NumberText();
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  double number = 0;
  if (!IsNumber(digits) || !absl::SimpleAtod({digits.data(), digits.size()}, &number)) {
    return std::nullopt;
  }
  return number;
}

std::string_view Value::TrimmedText() const {
  if (!is_text()) return "";
  const absl::string_view trimmed = absl::StripAsciiWhitespace({text().data(), text().size()});
  return {trimmed.data(), trimmed.size()};
}

std::string_view Value::NumberText() const { return is_text() ? TrimmedText() : source(); }

// Text such as "30.000", which is how a German spreadsheet shows thirty thousand.
bool Value::IsAmbiguousText() const { return is_text() && MayHaveThousandsPoint(NumberText()); }

// Without quotes JSON says that it is thirty, so it is read as that.
void Value::AskIfThousands() const {
  if (file_->pads_decimals || !MayHaveThousandsPoint(source())) return;
  report_->WarnOnceInFile(
      location(), kUnits,
      base::Quoted(name_) +
          " has a decimal point here, so that 30.000 is thirty; if thousands were meant, leave the "
          "point out");
}

std::nullopt_t Value::RefuseNumber(std::string_view expected) const {
  if (TrimmedText().find(',') != std::string_view::npos) {
    return MustBe(std::string(expected) + ", with a decimal point if any and no comma");
  }
  if (!IsAmbiguousText()) return MustBe(expected);
  return MustBe(std::string(expected) + ", without a point that may separate thousands");
}

std::string Value::Describe() const {
  constexpr size_t kLongestNumber = 32;
  if (is_text()) return "the text " + base::Quoted(text());
  if (is_object()) return "an object";
  if (is_list() && json_->size == 0) return "an empty list";
  if (is_list()) return absl::StrCat("a list of ", json_->size);
  return std::string(source().substr(0, kLongestNumber)) +
         (source().size() > kLongestNumber ? "..." : "");
}

}  // namespace belfry::content
