#include "content/json/value.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>

#include "base/spelling.h"
#include "content/json/tokens.h"
#include "content/model/limits.h"

namespace belfry::content {

std::optional<bool> Value::AsBool() const {
  if (!present()) return std::nullopt;
  if (!json_->isBool()) return MustBe("true or false");
  return json_->asBool();
}

std::optional<std::string> Value::AsText() const {
  if (!present()) return std::nullopt;
  if (!is_text()) return MustBe("text in double quotes");
  return json_->asString();
}

std::optional<double> Value::AsNumber(double min, double max) const {
  if (!present()) return std::nullopt;
  if (!json_->isNumeric() || json_->asDouble() < min || json_->asDouble() > max) {
    return MustBe(absl::StrCat("a number from ", min, " to ", max));
  }
  return json_->asDouble();
}

std::optional<int64_t> Value::AsInteger(int64_t min, int64_t max) const {
  if (!present()) return std::nullopt;
  if (!json_->isInt64() || json_->asInt64() < min || json_->asInt64() > max) {
    return MustBe(absl::StrCat("a whole number from ", min, " to ", max));
  }
  return json_->asInt64();
}

std::optional<Point> Value::AsPoint() const {
  if (!present()) return std::nullopt;
  if (!is_list() || json_->size() < 2 || json_->size() > 3) {
    return MustBe("[x, y] or [x, y, z] in millimetres");
  }
  std::vector<int32_t> axes;
  for (const Value& axis : AsList()) {
    if (const auto mm = axis.AsInteger(-base::kMaxCoordinate, base::kMaxCoordinate)) {
      axes.push_back(static_cast<int32_t>(*mm));
    }
  }
  if (axes.size() != json_->size()) return std::nullopt;
  return Point{.x = axes[0], .y = axes[1], .z = axes.size() == 3 ? axes[2] : 0};
}

std::optional<Facing> Value::AsFacing() const {
  const auto degrees = AsNumber(-360, 360);
  if (!degrees) return std::nullopt;
  return static_cast<Facing>((std::lround(*degrees) + 360) % 360);
}

std::optional<std::pair<int32_t, int32_t>> Value::AsRange(int32_t min, int32_t max) const {
  if (!present() || (is_list() && json_->empty())) return std::nullopt;
  if (!is_list() || json_->size() != 2) return MustBe("[low, high]");
  const std::vector<Value> ends = AsList();
  const std::optional<int64_t> low = ends[0].AsInteger(min, max);
  const std::optional<int64_t> high = ends[1].AsInteger(min, max);
  if (!low || !high) return std::nullopt;
  if (*low <= *high) return std::pair<int32_t, int32_t>(*low, *high);
  Error(absl::StrFormat("%s must be [low, high], but %d is above %d", base::Quoted(name_), *low,
                        *high));
  return std::nullopt;
}

std::vector<Value> Value::AsList() const {
  std::vector<Value> items;
  if (is_list()) {
    items.reserve(json_->size());
    for (const Json::Value& item : *json_) items.push_back(Child(&item, name_, /*in_list=*/true));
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
  if (!present() || json_->isNull()) return "";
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
  return Child(json_->find(name.begin(), name.end()), name, /*in_list=*/false);
}

std::vector<Value> Value::AllFields() const {
  std::vector<Value> fields;
  fields.reserve(json_->size());
  for (auto field = json_->begin(); field != json_->end(); ++field) {
    const char* name_end = nullptr;
    const char* name = field.memberName(&name_end);
    fields.push_back(Child(&*field, {name, name_end}, /*in_list=*/false));
  }
  return fields;
}

bool Value::IsNothing() const {
  if (is_list()) return json_->empty();
  return (json_->isBool() || json_->isNumeric()) && json_->asDouble() == 0;
}

std::string_view Value::source() const {
  return std::string_view(file_->text)
      .substr(json_->getOffsetStart(), json_->getOffsetLimit() - json_->getOffsetStart());
}

Location Value::location() const {
  return {file_->source, static_cast<size_t>(json_->getOffsetStart())};
}

void Value::Error(std::string message) const { report_->Add(location(), std::move(message)); }

// JsonCpp keeps no positions for names, so this walks back from the value to the name's opening
// quote: the second quote that it meets, not counting escaped ones.
Location Value::name_location() const {
  const std::string& text = file_->text;
  size_t quote = text.rfind('"', location().offset - 1);
  do {
    quote = text.rfind('"', quote - 1);
  } while (text[quote - 1] == '\\');
  return {file_->source, quote};
}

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

Value Value::Child(const Json::Value* json, std::string_view name, bool in_list) const {
  Value child = *this;
  child.json_ = json;
  child.name_ = name;
  child.in_list_ = in_list;
  return child;
}

std::string Value::Describe() const {
  constexpr size_t kLongestNumber = 32;
  if (is_text()) return "the text " + base::Quoted(json_->asString());
  if (is_object()) return "an object";
  if (is_list() && json_->empty()) return "an empty list";
  if (is_list()) return absl::StrCat("a list of ", json_->size());
  return std::string(source().substr(0, kLongestNumber)) +
         (source().size() > kLongestNumber ? "..." : "");
}

}  // namespace belfry::content
