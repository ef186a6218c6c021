#include "content/json/recognise.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/keyword.h"
#include "content/json/json_file.h"
#include "content/json/read_documents.h"
#include "content/json/tokens.h"
#include "content/report.h"

namespace belfry::content {
namespace {

// Every document has "kind", and "id" or "from".
bool IsDocumentField(std::string_view name) {
  return base::IsKeyword(name, "kind") || base::IsKeyword(name, "id") ||
         base::IsKeyword(name, "from");
}

// What the words of a text show, whatever quotes and punctuation are between them.
struct WordEvidence {
  bool names_a_kind = false;  // As in kind: 'npc'.
  bool has_document_field = false;
};

WordEvidence ScanWords(std::string text) {
  std::erase(text, '\0');  // Which leaves the ASCII of UTF-16.
  WordEvidence evidence;
  std::string_view previous;
  for (auto next = text.cbegin(); next != text.cend() && !evidence.names_a_kind;) {
    const auto start = std::find_if(next, text.cend(), absl::ascii_isalnum);
    next = std::find_if_not(start, text.cend(), absl::ascii_isalnum);
    const std::string_view word(start, next);
    evidence.names_a_kind = base::IsKeyword(previous, "kind") && IsKindOfDocument(word);
    evidence.has_document_field = evidence.has_document_field || IsDocumentField(word);
    previous = word;
  }
  return evidence;
}

}  // namespace

Verdict Recognise(const SourceFile& file) {
  const WordEvidence words = ScanWords(file.text);
  if (!words.has_document_field) return Verdict::kForeign;
  Report unused;
  const std::optional<JsonFile> json = ParseJson(file, unused);
  if (!json || json->tree.root().type != JsonNode::Type::kObject) {
    return words.names_a_kind ? Verdict::kContent : Verdict::kDoubtful;
  }
  const JsonNode& root = json->tree.root();
  std::vector<std::string_view> fields;
  root.ForEachChild([&](const JsonNode& field) { fields.push_back(field.name); });
  const auto is_kind = [](std::string_view name) { return base::IsKeyword(name, "kind"); };
  if (words.names_a_kind && std::ranges::any_of(fields, is_kind)) return Verdict::kContent;
  // A JSON Schema, which may have documents as its examples.
  if (root.Find("$defs") != nullptr || root.Find("definitions") != nullptr)
    return Verdict::kForeign;
  return words.names_a_kind || std::ranges::any_of(fields, IsDocumentField) ? Verdict::kDoubtful
                                                                            : Verdict::kForeign;
}

bool IsEditorJson(const SourceFile& file) {
  static const RE2 editor_field(
      R"re("(tilewidth|tiledversion|nextlayerid|compressionlevel|__header__|jsonVersion|layerInstances)"\s*:|"type"\s*:\s*"template")re",
      RE2::Latin1);
  const size_t first = file.text.find_first_of("[{");
  if (first == std::string::npos || file.text[first] != '{') return false;
  if (!RE2::PartialMatch(file.text, editor_field)) return false;
  if (!ScanWords(file.text).names_a_kind) return true;
  Report unused;
  const std::optional<JsonFile> json = ParseJson(file, unused);
  return json && json->tree.root().type == JsonNode::Type::kObject &&
         json->tree.root().Find("kind") == nullptr;
}

bool MayHoldLevel(const SourceFile& file) {
  static const RE2 level(R"((?i)level|\\u)", RE2::Latin1);
  return RE2::PartialMatch(file.text, level);
}

bool StartsLikeContent(std::string text) {
  CleanTokens(text);  // For the comments that it blanks before any error.
  const size_t first = text.find_first_not_of(' ');
  return first == text.find_first_of("[{") && ScanWords(std::move(text)).names_a_kind;
}

}  // namespace belfry::content
