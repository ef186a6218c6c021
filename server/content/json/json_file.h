#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "content/json/json_tree.h"
#include "content/load.h"
#include "content/report.h"

namespace belfry::content {

// A source file that is well-formed JSON, but for comments and trailing commas (JSONC).
struct JsonFile {
  const SourceFile* source = nullptr;
  std::unique_ptr<std::string> cleaned;  // By CleanTokens. Null if the source needs no cleaning.
  JsonTree tree;                         // Empty unless ParseJson made the file.
  // It has a number like 30000.000 or 0.000, so the point in 500.000 does not separate thousands.
  bool pads_decimals = false;

  // It has the same offsets as the source.
  std::string_view text() const { return cleaned ? *cleaned : source->text; }
};

// These report only the first syntax error, since what follows one cannot be trusted.
std::optional<JsonFile> ParseJson(const SourceFile& source, Report& report);

// Keeps no tree, but visits each document with its number. It may begin again from number 0.
std::optional<JsonFile> ParseDocuments(
    const SourceFile& source, Report& report,
    absl::FunctionRef<void(size_t number, const JsonNode& document)> visit);

}  // namespace belfry::content
