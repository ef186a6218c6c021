#include "content/load.h"

#include <algorithm>
#include <set>

#include "content/file_names.h"
#include "content/folder.h"
#include "content/hash.h"
#include "content/json/read_documents.h"
#include "content/json/recognise.h"
#include "content/level/import_levels.h"
#include "content/level/level_files.h"
#include "content/link/draft.h"
#include "content/link/link.h"
#include "content/model/zones.h"
#include "content/report.h"
#include "content/warning_codes.h"

namespace belfry::content {
namespace {

std::vector<const SourceFile*> InOrderOfName(const std::vector<SourceFile>& files) {
  std::vector<const SourceFile*> sorted;
  sorted.reserve(files.size());
  for (const SourceFile& file : files) sorted.push_back(&file);
  std::ranges::sort(sorted, std::less<>(), &SourceFile::name);
  return sorted;
}

// The content hash. It excludes file names, so that a world can be moved, but for the names of
// maps, which are those of spaces.
uint64_t Digest(const std::vector<const SourceFile*>& files, const LevelFiles& level_files,
                const World& world) {
  Hash hash;
  if (!world.zone.empty()) hash.Add(world.zone);
  for (const SourceFile* file : files) hash.Add(file->text);
  if (world.levels.empty()) return hash.value();
  hash.Add(std::to_string(level_files.digest()));
  std::set<std::string> spaces;
  for (const Level& level : world.levels) spaces.insert(world.spaces[level.space]);
  for (const std::string& space : spaces) hash.Add(space);
  return hash.value();
}

// Beside other errors a skipped file is one too, since it may be their cause and is shown with
// them.
void ReportSkipped(const std::vector<Diagnostic>& skipped, LoadResult& result) {
  const bool loads = result.errors.empty();
  std::vector<Diagnostic>& list = loads ? result.warnings : result.errors;
  for (const Diagnostic& file : skipped) {
    list.push_back({.file = file.file,
                    .message = file.message,
                    .severity = loads ? Severity::kWarning : Severity::kError,
                    .code = loads ? kSkippedFile : ""});
  }
  std::ranges::stable_sort(list, std::less<>(), &Diagnostic::file);
}

// `origin` is the name under which faults of the content as a whole are reported.
LoadResult Load(const std::string& origin, const FolderContents& contents, LevelFiles level_files,
                const World* previous, const std::string& zone) {
  Report report;
  Draft draft;
  LevelsDraft levels;
  for (const Diagnostic& error : contents.errors) {
    report.Add(error);
    draft.unread.AddUnknown();
  }
  const std::vector<const SourceFile*> sorted = InOrderOfName(contents.files);
  for (const SourceFile* file : sorted) ReadDocuments(*file, draft, levels, report);
  if (draft.worlds.empty() && draft.unread.empty()) {
    report.Add({.file = origin,
                .message = R"(no "world" document; add {"kind": "world", "id": "my:town"})"});
  }

  levels.world_folder = origin;
  ImportLevels(levels, draft, level_files, report);
  World world = Link(std::move(draft), std::move(levels), previous, report);
  LoadResult result = std::move(report).ToResult();
  if (result.errors.empty() && !zone.empty()) result.errors = KeepToZone(zone, world);
  if (!contents.skipped.empty()) ReportSkipped(contents.skipped, result);
  if (result.errors.empty()) {
    world.digest = Digest(sorted, level_files, world);
    world.warnings = result.warnings;
    result.world = std::make_shared<const World>(std::move(world));
  }
  return result;
}

}  // namespace

LoadResult LoadWorld(const std::filesystem::path& folder, const World* previous,
                     const std::string& zone) {
  return Load(folder.string(), ReadFolder(folder), LevelFiles(), previous, zone);
}

LoadResult ParseWorld(const std::vector<SourceFile>& files, const World* previous,
                      const std::string& zone) {
  FolderContents contents;
  for (const SourceFile& file : files) {
    if (HasContentExtension(file.name) && !IsEditorJson(file)) contents.files.push_back(file);
  }
  return Load(files.empty() ? "" : files.front().name, contents, LevelFiles(files), previous, zone);
}

}  // namespace belfry::content
