#include <algorithm>
#include <string>
#include <vector>

#include "content/load.h"
#include "fuzz/diagnostics.h"
#include "fuzz/inputs.h"
#include "fuzz/properties.h"
#include "fuzz/target.h"
#include "fuzz/valid_world.h"

namespace belfry::fuzz {
namespace {

using content::SourceFile;

constexpr char kBetweenFiles = '\f';

std::vector<SourceFile> IntoFiles(std::string_view bytes) {
  std::vector<SourceFile> files;
  for (size_t start = 0; start <= bytes.size();) {
    const size_t end = std::min(bytes.find(kBetweenFiles, start), bytes.size());
    files.push_back(
        {std::to_string(files.size()) + ".json", std::string(bytes.substr(start, end - start))});
    start = end + 1;
  }
  return files;
}

void CheckAll(const std::vector<content::Diagnostic>& diagnostics, content::Severity severity,
              const std::vector<SourceFile>& files) {
  for (const content::Diagnostic& diagnostic : diagnostics) {
    const auto file = std::ranges::find(files, diagnostic.file, &SourceFile::name);
    Require(file != files.end(), "a diagnostic names one of the files", diagnostic.file);
    Require(diagnostic.severity == severity, "errors and warnings are apart", diagnostic.message);
    CheckDiagnostic(diagnostic, file->text);
  }
}

bool FeedContent(std::string_view bytes) {
  const std::vector<SourceFile> files = IntoFiles(bytes);
  const content::LoadResult result = content::ParseWorld(files);
  Require(result.errors.empty() == (result.world != nullptr), "there is a world or else an error");
  CheckAll(result.errors, content::Severity::kError, files);
  CheckAll(result.warnings, content::Severity::kWarning, files);
  if (result.world) CheckWorld(*result.world);
  return result.errors.empty();
}

Inputs ContentSeeds() {
  Inputs seeds = FilesIn("tests/fuzz/seeds/content");
  for (const char* world : {"tests/released/0.1.0/world", "worlds/dales"}) {
    std::string& bytes = seeds[world];
    for (const auto& [name, text] : FilesIn(world, ".json")) {
      if (!bytes.empty()) bytes += kBetweenFiles;
      bytes += text;
    }
  }
  return seeds;
}

}  // namespace

const Target kContent = {FeedContent, ContentSeeds};

}  // namespace belfry::fuzz
