#include "content/json/tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/keyword.h"
#include "base/spelling.h"
#include "base/utf8.h"

namespace belfry::content {
namespace {

constexpr size_t kUnicodeEscapeLength = 6;  // \uXXXX

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || IsOneOf(c, "+-._"); }

bool TakeOneOf(std::string_view& text, std::string_view set) {
  if (text.empty() || !IsOneOf(text.front(), set)) return false;
  text.remove_prefix(1);
  return true;
}

bool TakeDigits(std::string_view& text) {
  const size_t count = std::ranges::find_if_not(text, absl::ascii_isdigit) - text.begin();
  text.remove_prefix(count);
  return count > 0;
}

// The UTF-16 unit of the \uXXXX that `text` starts with.
std::optional<uint16_t> EscapedUnit(std::string_view text) {
  if (!text.starts_with("\\u") || text.size() < kUnicodeEscapeLength) return std::nullopt;
  const std::string_view hex = text.substr(2, 4);
  uint16_t unit = 0;
  if (std::from_chars(hex.begin(), hex.end(), unit, 16).ptr != hex.end()) return std::nullopt;
  return unit;
}

// The length of the escape that `text` starts with, or 0 if it stands for no character.
size_t EscapeLength(std::string_view text) {
  if (text.size() >= 2 && IsOneOf(text[1], R"("\/bfnrt)")) return 2;
  const auto first = EscapedUnit(text);
  if (!first) return 0;
  if (*first < 0xD800 || *first > 0xDFFF) return kUnicodeEscapeLength;
  const uint16_t second = EscapedUnit(text.substr(kUnicodeEscapeLength)).value_or(0);
  const bool paired = *first < 0xDC00 && second >= 0xDC00 && second <= 0xDFFF;
  return paired ? 2 * kUnicodeEscapeLength : 0;
}

std::string WhyUnexpected(std::string_view rest) {
  const std::string_view character = base::FirstCharacter(rest);
  if (character.empty()) return "this is not UTF-8; save the file as UTF-8";
  if (character == "\u00A0") return "unexpected no-break space; use a plain space";
  if (character == base::kByteOrderMark)
    return "unexpected byte order mark in the middle of the file";
  std::string why = "unexpected " + base::Quoted(character);
  if (character == "\u2212" || character == "\u2013") return why + "; a minus sign is a plain -";
  if (character == "`") return why + "; leave out the ``` lines of a Markdown code block";
  if (character == "#") return why + "; a comment starts with //";
  for (const std::string_view quote : {"'", "\u2018", "\u2019", "\u201C", "\u201D", "\u201E"}) {
    if (character == quote) return why + "; text goes in straight double quotes";
  }
  return why;
}

// The lexer behind CleanTokens.
class Scanner {
 public:
  explicit Scanner(std::string& text) : text_(text) {}

  std::optional<SyntaxError> Run() {
    if (rest().starts_with(base::kByteOrderMark)) Blank(base::kByteOrderMark.size());
    while (!rest().empty()) {
      if (auto error = Token()) return error;
    }
    return std::nullopt;
  }

 private:
  std::string_view rest() const { return std::string_view(text_).substr(next_); }
  SyntaxError Here(std::string message) const { return {next_, std::move(message)}; }

  std::optional<SyntaxError> Token() {
    const char first = text_[next_];
    if (first == '"') return String();
    if (IsOneOf(first, " \t\r\n")) return Blank(1);
    if (IsOneOf(first, "{}[]:,")) return Punctuation(first);
    if (IsWordCharacter(first)) return Word();
    if (rest().starts_with("//")) return Blank(rest().find_first_of("\r\n"));
    if (rest().starts_with("/*")) return BlockComment();
    return Here(WhyUnexpected(rest()));
  }

  std::nullopt_t Blank(size_t length) {
    length = std::min(length, rest().size());
    std::fill_n(&text_[next_], length, ' ');
    next_ += length;
    return std::nullopt;
  }

  std::optional<SyntaxError> BlockComment() {
    const size_t end = rest().find("*/", 2);
    if (end == std::string_view::npos) return Here("this comment is never closed with */");
    return Blank(end + 2);
  }

  std::optional<SyntaxError> Punctuation(char mark) {
    if (IsOneOf(mark, "{[")) ++depth_;
    if (IsOneOf(mark, "}]")) --depth_;
    if (depth_ > kMaxJsonDepth) {
      return Here(absl::StrCat("lists and objects are nested more than ", kMaxJsonDepth, " deep"));
    }
    ++next_;
    return std::nullopt;
  }

  std::optional<SyntaxError> Word() {
    const std::string_view text = rest();
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, IsWordCharacter));
    const auto is = [&](std::string_view literal) { return base::IsKeyword(word, literal); };
    const bool is_number = IsNumber(word);
    if (is_number || is("true") || is("false") || is("null")) {
      if (!is_number) std::ranges::transform(word, &text_[next_], absl::ascii_tolower);
      next_ += word.size();
      return std::nullopt;
    }
    return Here(base::Quoted(word) + " is not JSON; " +
                (absl::ascii_isalpha(word.front())
                     ? "names and text go in double quotes"
                     : "numbers look like 640, -5 or 0.25, and times go in double quotes"));
  }

  std::optional<SyntaxError> String() {
    const size_t start = next_++;
    while (!rest().starts_with('"')) {
      if (text_[next_] != '\\' && absl::ascii_isprint(text_[next_])) {
        ++next_;
        continue;
      }
      if (rest().empty() || IsOneOf(text_[next_], "\r\n")) {
        const bool is_curly =
            text_.substr(start, next_ - start).find("\u201D") != std::string::npos;
        return SyntaxError{start, absl::StrCat("this text has no closing quote on its line",
                                               is_curly ? "; a curly one does not count" : "")};
      }
      if (rest() < " ") return Here("a tab or other control character in text must be escaped");
      const bool escape = rest().starts_with('\\');
      const size_t length = escape ? EscapeLength(rest()) : base::FirstCharacter(rest()).size();
      if (length == 0) {
        return Here(escape ? R"(this escape stands for no character; write a backslash as \\)"
                           : WhyUnexpected(rest()));
      }
      next_ += length;
    }
    ++next_;
    return std::nullopt;
  }

  std::string& text_;
  size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

bool IsNumber(std::string_view word) {
  TakeOneOf(word, "-");
  if (!TakeOneOf(word, "0") && !TakeDigits(word)) return false;
  if (TakeOneOf(word, ".") && !TakeDigits(word)) return false;
  if (!TakeOneOf(word, "eE")) return word.empty();
  TakeOneOf(word, "+-");
  return TakeDigits(word) && word.empty();
}

std::optional<SyntaxError> CleanTokens(std::string& text) { return Scanner(text).Run(); }

std::string Compact(std::string_view value) {
  std::string compact;
  bool in_string = false;
  bool escaped = false;
  for (const char c : value) {
    if (!in_string && IsOneOf(c, "}]") && compact.ends_with(',')) compact.pop_back();
    if (in_string || !absl::ascii_isspace(c)) compact += c;
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = c == '\\' && !escaped;
  }
  return compact;
}

}  // namespace belfry::content
