#include "levels/mesh/formats/godot_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/utf8.h"

namespace belfry::levels::godot {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr size_t kMaxSections = 1'000'000;

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

class SectionParser {
 public:
  explicit SectionParser(std::string_view text) : rest_(text) {}

  // Unset if something at line() is not closed, or is neither a heading nor a property.
  std::optional<std::vector<Section>> Parse() {
    std::vector<Section> sections;
    for (SkipBlanks(); !rest_.empty() && sections.size() <= kMaxSections; SkipBlanks()) {
      statement_line_ = line_;
      const bool is_heading = rest_.starts_with('[');
      if (is_heading ? !ReadHeading(sections.emplace_back())
                     : !ReadPair("\r\n", sections.back().properties)) {
        return std::nullopt;
      }
    }
    return sections;
  }

  int line() const { return statement_line_; }

 private:
  std::string_view Take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    return taken;
  }

  void SkipBlanks() {
    for (Take(rest_.find_first_not_of(kSpace)); rest_.starts_with(';');) {
      Take(rest_.find_first_of("\r\n"));
      Take(rest_.find_first_not_of(kSpace));
    }
  }

  // Up to the first of `ends` that is outside strings and brackets, or to the end of the file.
  std::optional<std::string_view> TakeUntil(std::string_view ends) {
    size_t depth = 0;
    bool in_string = false;
    size_t at = 0;
    for (; at < rest_.size(); ++at) {
      const char c = rest_[at];
      if (in_string) {
        at += c == '\\' ? 1 : 0;
        in_string = c != '"';
      } else if (depth == 0 && ends.find(c) != std::string_view::npos) {
        break;
      } else {
        in_string = c == '"';
        depth += c == '(' || c == '[' || c == '{' ? 1 : 0;
        depth -= c == ')' || c == ']' || c == '}' ? 1 : 0;
      }
    }
    if (depth != 0 || in_string) return std::nullopt;
    return Trim(Take(at));
  }

  bool ReadPair(std::string_view ends, Section::Values& values) {
    const auto name = TakeUntil("=\n");
    if (!name || Take(1) != "=") return false;
    Take(rest_.find_first_not_of(" \t"));
    const auto value = TakeUntil(ends);
    if (value) values[*name] = *value;
    return value.has_value();
  }

  bool ReadHeading(Section& section) {
    section.line = line_;
    Take(1);
    section.kind = Take(rest_.find_first_of(" \t\r\n]"));
    for (SkipBlanks(); !rest_.starts_with(']'); SkipBlanks()) {
      if (!ReadPair(" \t\r\n]", section.attributes)) return false;
    }
    Take(1);
    return true;
  }

  std::string_view rest_;
  int line_ = 1;
  int statement_line_ = 1;
};

std::string_view ValueIn(const Section::Values& values, std::string_view name) {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

}  // namespace

std::string_view Section::Attribute(std::string_view name) const {
  return ValueIn(attributes, name);
}

std::string_view Section::Property(std::string_view name) const {
  return ValueIn(properties, name);
}

Result<std::vector<Section>> ParseSections(const std::filesystem::path& path,
                                           std::string_view text) {
  if (text.starts_with("RSRC") || text.starts_with("RSCC")) {
    return Error{{path.string()},
                 "this is a binary Godot resource, and only text ones are read; in Godot, use Save "
                 "As to save the navigation mesh as .tres or the scene as .tscn"};
  }
  if (text.starts_with(base::kByteOrderMark)) text.remove_prefix(base::kByteOrderMark.size());
  if (!Trim(text).starts_with("[gd_scene") && !Trim(text).starts_with("[gd_resource")) {
    return Error{{path.string()}, "a Godot file must start with [gd_scene or [gd_resource"};
  }
  SectionParser parser(text);
  std::optional<std::vector<Section>> sections = parser.Parse();
  if (!sections) {
    return Error{{path.string(), parser.line()},
                 "this is not a whole heading or property; the file may be cut short"};
  }
  if (sections->size() > kMaxSections) {
    return Error{{path.string()}, "this file has more than the limit of a million sections"};
  }
  return *std::move(sections);
}

std::string Unquote(std::string_view value) {
  if (value.size() < 2 || !value.starts_with('"')) return std::string(value);
  std::string text;
  for (size_t at = 1; at + 1 < value.size(); ++at) text += value[value[at] == '\\' ? ++at : at];
  return text;
}

std::optional<std::string_view> TakeArguments(std::string_view& value) {
  const size_t close = value.find(')');
  const size_t open = value.substr(0, close).rfind('(');
  if (open == std::string_view::npos || close == std::string_view::npos) return std::nullopt;
  const std::string_view arguments = value.substr(open + 1, close - open - 1);
  value.remove_prefix(close + 1);
  return Trim(arguments);
}

std::optional<std::vector<double>> ParseNumbers(std::string_view arguments) {
  std::vector<double> numbers;
  while (!arguments.empty()) {
    const size_t comma = arguments.find(',');
    const std::string_view word = Trim(arguments.substr(0, comma));
    arguments = comma == std::string_view::npos ? "" : arguments.substr(comma + 1);
    double& number = numbers.emplace_back();
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc() || end != word.end() || !std::isfinite(number)) return std::nullopt;
  }
  return numbers;
}

}  // namespace belfry::levels::godot
