#include "content/model/limits.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "base/utf8.h"
#include "content/json/json_file.h"
#include "content/json/tokens.h"

namespace belfry::content {
namespace {

constexpr size_t kMaxPackageLength = 32;
constexpr size_t kMaxWordLength = 96;
constexpr int kMaxDisplayNameLength = 128;
constexpr size_t kMaxDemeanourWords = 3;
constexpr size_t kMaxDemeanourBytes = 96;

// A lower-case letter, then lower-case letters, digits and `marks`.
bool IsWord(std::string_view word, std::string_view marks, size_t max_length) {
  if (word.empty() || word.size() > max_length || !absl::ascii_islower(word.front())) return false;
  return std::ranges::all_of(word, [&](char c) {
    return absl::ascii_islower(c) || absl::ascii_isdigit(c) ||
           marks.find(c) != std::string_view::npos;
  });
}

// Names come from rigs and quest scripts, so they are freer than ids. Each is still one word of a
// command line, and not an option.
bool IsName(std::string_view name) {
  if (name.empty() || name.size() > kMaxWordLength || !absl::ascii_isalnum(name.front())) {
    return false;
  }
  return std::ranges::all_of(
      name, [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("_.:/-", c); });
}

// Beyond ASCII, it is all that can be seen and is outside the blocks of punctuation and symbols.
bool IsLetter(char32_t code) {
  constexpr base::CodeRange kOthers[] = {{0x80, 0xBF},     {0x2000, 0x2BFF}, {0x2E00, 0x2E7F},
                                         {0x3000, 0x3004}, {0x3008, 0x303F}, {0xE000, 0xF8FF},
                                         {0xFE00, 0xFF65}, {0xFFE0, 0x1FFFF}};
  if (code < 0x80) return absl::ascii_isalpha(static_cast<unsigned char>(code));
  return !base::IsAmong(code, kOthers) && !base::IsInvisible(code);
}

// Letters of any script, with hyphens, apostrophes and joiners after the first.
bool IsSpokenWord(std::string_view word) {
  constexpr std::u32string_view kJoiners = U"-'\u2019\u200C\u200D";
  for (std::string_view rest = word; !rest.empty();) {
    const std::string_view character = base::FirstCharacter(rest);
    const char32_t code = character.empty() ? 0 : base::CodeOf(character);
    const bool joins = rest != word && kJoiners.find(code) != std::u32string_view::npos;
    if (!IsLetter(code) && !joins) return false;
    rest.remove_prefix(character.size());
  }
  return !word.empty();
}

}  // namespace

std::string ContentIdProblem(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon != std::string_view::npos && IsWord(text.substr(0, colon), "_", kMaxPackageLength) &&
      IsWord(text.substr(colon + 1), "_", kMaxWordLength)) {
    return "";
  }
  return R"(must be a package and a name like "core:baker" (up to 32 and 96 of a-z, 0-9 and _, )"
         "each starting with a letter)";
}

std::string PlaceIdProblem(std::string_view text) {
  if (IsWord(text, "_:-", kMaxWordLength)) return "";
  return R"(must be a name like "farm-gate" (up to 96 of a-z, 0-9, _, : and -, )"
         "starting with a letter)";
}

std::string NameProblem(std::string_view text) {
  if (IsName(text)) return "";
  return R"(must be a name like "idle_look" (up to 96 of A-Z, a-z, 0-9 and _ . : / -, )"
         "starting with a letter or a digit)";
}

std::string DisplayNameProblem(std::string_view text) {
  const auto length = std::ranges::count_if(text, std::not_fn(base::IsContinuation));
  if (length > 0 && length <= kMaxDisplayNameLength && base::Printable(text) == text) return "";
  return absl::StrFormat("must be 1 to %d printable characters", kMaxDisplayNameLength);
}

std::string DemeanourProblem(std::string_view text) {
  const std::string spaced =
      absl::StrReplaceAll(std::string(text), {{", ", " "}, {"、", " "}, {"，", " "}, {"، ", " "}});
  const std::vector<std::string> words = absl::StrSplit(spaced, absl::ByAnyChar(", "));
  if (text.size() <= kMaxDemeanourBytes && words.size() <= kMaxDemeanourWords &&
      std::ranges::all_of(words, IsSpokenWord)) {
    return "";
  }
  return R"(must be one to three words like "trembling, defiant" (up to 96 bytes of letters, )"
         "with a space or a comma between words)";
}

std::variant<std::string, DataProblem> ToData(std::string_view json) {
  if (std::ranges::all_of(json, absl::ascii_isspace)) return "";
  const SourceFile source{.text = std::string(json)};
  Report report;
  const std::optional<JsonFile> file = ParseJson(source, report);
  if (!file) {
    const Diagnostic fault = std::move(report).ToResult().errors.front();
    return DataProblem{absl::StrFormat("must be JSON (line %d, column %d: %s)", fault.line,
                                       fault.column, fault.message)};
  }
  if (file->tree.root().type == JsonNode::Type::kNull) return "";
  std::string data = Compact(file->text());
  if (data.size() <= kMaxDataBytes) return data;
  return DataProblem{absl::StrFormat("must be at most %d bytes as compact JSON, not %d",
                                     kMaxDataBytes, data.size())};
}

}  // namespace belfry::content
