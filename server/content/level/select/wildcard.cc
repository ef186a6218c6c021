#include "content/level/select/wildcard.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace belfry::content {
namespace {

std::shared_ptr<const RE2> CompileExpression(const std::string& expression) {
  RE2::Options options;
  options.set_case_sensitive(false);
  options.set_dot_nl(true);
  options.set_log_errors(false);
  return std::make_shared<const RE2>(expression, options);
}

bool IsAsciiText(std::string_view text) { return std::ranges::all_of(text, absl::ascii_isascii); }

// \C is any byte, so that * also stands for text that is not UTF-8.
std::string ExpressionOf(std::string_view text) {
  return absl::StrReplaceAll(RE2::QuoteMeta(std::string(text)), {{R"(\*)", R"(\C*?)"}});
}

// `rest` is what follows the placeholder in its pattern.
const char* PlaceholderExpression(std::string_view name, std::string_view rest) {
  if (name.ends_with('x') || name.ends_with('y')) return R"(\s*(-?\d{1,9}(?:\.\d+)?))";
  return rest.starts_with('*') ? R"(\s*([^\s,;]+))" : R"(\s*(\S.*?))";
}

}  // namespace

Wildcard::Wildcard(Name written) : written_(std::move(written)) {
  if (written_.text.find('*') == std::string::npos && IsAsciiText(written_.text)) return;
  whole_ = CompileExpression("^" + ExpressionOf(written_.text) + "$");
}

Wildcard Wildcard::WithPlaceholders(Name written) {
  Wildcard wildcard(std::move(written));
  std::string expression = R"(^\s*)";
  for (std::string_view rest = wildcard.written_.text; !rest.empty();) {
    const size_t close = rest.find('}');
    const size_t open = close == std::string_view::npos ? close : rest.rfind('{', close);
    expression += absl::StrReplaceAll(ExpressionOf(rest.substr(0, open)), {{R"(\ )", R"(\s+)"}});
    if (open == std::string_view::npos) break;
    const std::string_view name = rest.substr(open + 1, close - open - 1);
    rest.remove_prefix(close + 1);
    expression += PlaceholderExpression(name, rest);
    wildcard.placeholders_.emplace_back(name);
  }
  wildcard.whole_ = CompileExpression(expression + R"(\s*$)");
  wildcard.start_ = CompileExpression(expression + R"((?:\s+|$))");
  return wildcard;
}

bool Wildcard::Matches(std::string_view text, Captures* captures) const {
  if (whole_) return Run(*whole_, text, captures);
  return std::ranges::equal(text, written_.text, {}, absl::ascii_tolower, absl::ascii_tolower);
}

bool Wildcard::Consume(std::string_view& text, Captures& captures) const {
  return start_ && Run(*start_, text, &captures);
}

bool Wildcard::Run(const RE2& expression, std::string_view& text, Captures* captures) const {
  std::vector<re2::StringPiece> groups(captures == nullptr ? 0 : placeholders_.size() + 1);
  if (!expression.Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_START,
                        groups.data(), static_cast<int>(groups.size()))) {
    return false;
  }
  if (captures == nullptr) return true;
  for (size_t i = 0; i < placeholders_.size(); ++i) {
    (*captures)[placeholders_[i]].assign(groups[i + 1].data(), groups[i + 1].size());
  }
  text.remove_prefix(groups[0].size());
  return true;
}

std::string FoldCase(std::string_view text) {
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &folded, UTF8PROC_CASEFOLD);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, &std::free);
  return size < 0 ? std::string(text) : std::string(folded, folded + size);
}

bool MatchesAny(const Wildcards& wildcards, std::string_view text, Captures* captures) {
  return std::ranges::any_of(wildcards,
                             [&](const Wildcard& one) { return one.Matches(text, captures); });
}

}  // namespace belfry::content
