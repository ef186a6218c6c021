#include "content/bake_world.h"

#include <sys/stat.h>

#include <optional>
#include <set>
#include <system_error>
#include <utility>
#include <variant>

#include "base/atomic_file.h"
#include "base/spelling.h"
#include "content/folder.h"
#include "content/json/read_documents.h"
#include "content/json/recognise.h"
#include "content/level/mesh/open_mesh.h"
#include "levels/mesh/bake/bake_file.h"

namespace belfry::content {
namespace {

// Unset unless the file is a bake of this source.
std::optional<size_t> FacesInBake(const std::filesystem::path& file, uint64_t source_hash) {
  const levels::Result<std::string> text = levels::DiskFiles().Read(file);
  if (!text.ok()) return std::nullopt;
  const auto parsed = levels::ParseBake(*text, source_hash);
  const auto* faces = std::get_if<std::vector<levels::BakedFace>>(&parsed);
  return faces == nullptr ? std::nullopt : std::optional(faces->size());
}

void BakeLevel(const LevelDraft& level, const MeshRules& rules, bool force, BakeResult& result,
               Report& report) {
  levels::DiskFiles files;
  const std::optional<OpenMesh> mesh = OpenMeshOf(level, rules, files, report);
  if (!mesh || mesh->is_navmesh) return;
  const uint64_t hash = levels::SourceHash(mesh->geometry.facets, rules.baking);
  if (const auto faces = force ? std::nullopt : FacesInBake(rules.bake_file, hash)) {
    result.levels.push_back({level.id.text, rules.bake_file, *faces});
    return;
  }
  const auto faces = levels::Bake(mesh->geometry.facets, rules.baking);
  if (!faces.ok()) return ReportMeshError(level, faces.error(), report);

  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(rules.bake_file, error);
  if (!error) {
    error = base::WriteAtomically(target, levels::FormatBake(*faces, hash),
                                  S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH, base::IfExists::kReplace);
  }
  if (error) {
    result.write_errors.push_back({.file = rules.bake_file.string(),
                                   .message = "cannot write this file: " + error.message()});
  } else {
    result.levels.push_back({level.id.text, rules.bake_file, faces->size(), /*is_new=*/true});
  }
}

}  // namespace

BakeResult BakeWorld(const std::filesystem::path& folder, bool force) {
  const FolderContents contents = ReadFolder(folder);
  Report report;
  for (const Diagnostic& error : contents.errors) report.Add(error);
  Draft others;
  LevelsDraft levels;
  for (const SourceFile& file : contents.files) {
    if (MayHoldLevel(file)) ReadDocuments(file, others, levels, report);
  }

  BakeResult result;
  std::set<std::string> ids;
  for (const LevelDraft& level : levels.documents) {
    const auto* rules = std::get_if<MeshRules>(&level.rules);
    if (rules == nullptr) continue;
    if (ids.insert(level.id.text).second) {
      BakeLevel(level, *rules, force, result, report);
    } else {
      report.Add(level.id.where, "another level has the id " + base::Quoted(level.id.text));
    }
  }
  result.errors = std::move(report).ToResult().errors;
  return result;
}

}  // namespace belfry::content
