#include "content/fingerprint.h"

#include <absl/strings/str_cat.h>
#include <sys/stat.h>

#include <string>

#include "content/folder.h"
#include "content/hash.h"
#include "content/json/read_documents.h"
#include "content/json/recognise.h"
#include "content/level/import_levels.h"
#include "content/level/level_files.h"

namespace belfry::content {
namespace {

// Files that change without pause must not keep Take from returning.
constexpr int kMaxFingerprintRounds = 3;

// Which file `path` leads to, and when that last changed. The inode tells a replacement from the
// original, and the change time catches a write that puts the old modification time back.
std::string Identity(const std::filesystem::path& path) {
  struct stat file = {};
  if (stat(path.c_str(), &file) != 0) return "";
  return absl::StrCat(file.st_dev, " ", file.st_ino, " ", file.st_size, " ", file.st_mtim.tv_sec,
                      " ", file.st_mtim.tv_nsec, " ", file.st_ctim.tv_sec, " ",
                      file.st_ctim.tv_nsec);
}

std::set<std::filesystem::path> PathsThatLevelsRead(const std::filesystem::path& folder) {
  const FolderContents contents = ReadFolder(folder);
  Report unused;
  Draft draft;
  LevelsDraft levels;
  for (const SourceFile& file : contents.files) {
    if (MayHoldLevel(file)) ReadDocuments(file, draft, levels, unused);
  }
  LevelFiles files;
  ImportLevels(levels, draft, files, unused);
  return files.paths();
}

// Only the names of maps count, since editors and the shard itself keep other files beside them.
void AddMapsIn(const std::filesystem::path& folder, Hash& hash) {
  const auto paths = LevelFiles().List(folder);
  hash.Add(paths.ok() ? "" : paths.error().message);
  if (!paths.ok()) return;
  for (const std::filesystem::path& path : *paths) hash.Add(path.native());
}

}  // namespace

uint64_t Fingerprint::Take() {
  uint64_t value = HashMetadata();
  for (int round = 0; round < kMaxFingerprintRounds && last_ != value; ++round) {
    last_ = value;
    std::set<std::filesystem::path> paths = PathsThatLevelsRead(folder_);
    if (paths == level_paths_) break;
    level_paths_ = std::move(paths);
    value = HashMetadata();
  }
  return value;
}

uint64_t Fingerprint::HashMetadata() const {
  const FolderListing listing = ListFolder(folder_);
  Hash hash;
  for (const ListedFile& file : listing.files) {
    // A log or a note that is being written must not cause reloads.
    if (file.type != FileClass::kPlainText) hash.Add(file.path.native());
    if (file.is_json()) hash.Add(Identity(file.path));
  }
  for (const Diagnostic& error : listing.errors) hash.Add(error.ToString());
  for (const std::filesystem::path& path : level_paths_) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
      AddMapsIn(path, hash);
    } else {
      hash.Add(Identity(path));
    }
  }
  return hash.value();
}

}  // namespace belfry::content
