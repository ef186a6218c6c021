#pragma once

#include <json/value.h>

#include <optional>
#include <string>

#include "content/load.h"
#include "content/report.h"

namespace belfry::content {

// A source file that is well-formed JSON, give or take comments and trailing commas.
struct JsonFile {
  const SourceFile* source = nullptr;
  std::string text;  // The source's, with spaces for comments and line ends.
  Json::Value root;  // Its values' offsets hold for both texts.
};

// Reports only the first syntax error, since what follows one cannot be trusted.
std::optional<JsonFile> ParseJson(const SourceFile& source, Report& report);

}  // namespace belfry::content
