#include "content/json/json_file.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "content/json/tokens.h"

namespace belfry::content {
namespace {

bool PadsDecimals(std::string_view text) {
  constexpr std::string_view kZeros = ".000";
  for (size_t at = text.find(kZeros); at != std::string_view::npos;
       at = text.find(kZeros, at + 1)) {
    size_t first = at;
    while (first > 0 && absl::ascii_isdigit(text[first - 1])) --first;
    const std::string_view whole = text.substr(first, at - first);
    const std::string_view next = text.substr(at + kZeros.size(), 1);
    if ((whole == "0" || whole.size() > 3) && next.find_first_of(" \t\r\n,]}") == 0) return true;
  }
  return false;
}

// JSON starts with ASCII, which has a zero byte in either wide encoding.
bool IsUtf16Or32(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
         text.starts_with(std::string_view("\0\0\xFE\xFF", 4)) ||
         std::ranges::count(text.substr(0, 2), '\0') == 1;
}

std::optional<SyntaxError> Clean(JsonFile& file) {
  if (IsUtf16Or32(file.text())) return {{0, "this file is UTF-16 or UTF-32; save it as UTF-8"}};
  file.cleaned = std::make_unique<std::string>(file.source->text);
  if (std::optional<SyntaxError> error = CleanTokens(*file.cleaned)) return error;
  if (file.cleaned->find_first_not_of(' ') != std::string::npos) return std::nullopt;
  return {{0, "this file is empty; write [] if it is meant to hold no documents"}};
}

// Large files come from exporters and are plain JSON, so they are parsed without a copy.
std::optional<JsonFile> Open(const SourceFile& source, Report& report, const auto& parse) {
  JsonFile file{.source = &source};
  std::optional<SyntaxError> error = parse(file);
  if (error) error = Clean(file);
  if (!error && file.cleaned) error = parse(file);
  if (error) {
    report.Add({&source, error->offset}, std::move(error->message));
    return std::nullopt;
  }
  file.pads_decimals = PadsDecimals(file.text());
  return file;
}

}  // namespace

std::optional<JsonFile> ParseJson(const SourceFile& source, Report& report) {
  return Open(source, report, [](JsonFile& file) {
    return ParseTree(file.text(), {0, static_cast<uint32_t>(file.text().size())}, file.tree);
  });
}

std::optional<JsonFile> ParseDocuments(
    const SourceFile& source, Report& report,
    absl::FunctionRef<void(size_t number, const JsonNode& document)> visit) {
  return Open(source, report, [&](const JsonFile& file) {
    size_t number = 0;
    return ParseItems(file.text(), [&](const JsonNode& document) { visit(number++, document); });
  });
}

}  // namespace belfry::content
