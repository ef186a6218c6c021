#include "content/level/level_files.h"

#include <algorithm>
#include <map>
#include <system_error>

#include "base/spelling.h"
#include "content/file_names.h"

namespace belfry::content {
namespace {

namespace fs = std::filesystem;

levels::Result<std::vector<fs::path>> ListOnDisk(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (HasMapExtension(name)) {
      paths.push_back(entry->path().lexically_normal());
    }
  }
  if (error) {
    return levels::Error{.where = {folder.string()},
                         .message = "cannot read this folder: " + error.message()};
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

LevelFiles::LevelFiles() : source_(std::make_unique<levels::DiskFiles>()) {}

LevelFiles::LevelFiles(const std::vector<SourceFile>& in_memory) : in_memory_(std::in_place) {
  std::map<std::string, std::string> texts;
  for (const SourceFile& file : in_memory) {
    const fs::path path = fs::path(file.name).lexically_normal();
    in_memory_->insert(path);
    texts.emplace(path.string(), file.text);
  }
  source_ = std::make_unique<levels::MemoryFiles>(std::move(texts));
}

levels::Result<std::string> LevelFiles::Read(const fs::path& path) {
  paths_.insert(path);
  levels::Result<std::string> text = source_->Read(path);
  hash_.Add(text.ok() ? *text : std::string_view());
  return text;
}

levels::Result<std::vector<fs::path>> LevelFiles::List(const fs::path& folder) {
  paths_.insert(folder);
  if (!in_memory_) return ListOnDisk(folder);
  std::vector<fs::path> paths;
  for (const fs::path& path : *in_memory_) {
    const fs::path within = path.lexically_relative(folder);
    if (!within.empty() && *within.begin() != ".." && HasMapExtension(path.filename())) {
      paths.push_back(path);
    }
  }
  return paths;
}

std::string LevelFiles::HintAt(const fs::path& path) const {
  std::set<fs::path> others = in_memory_.value_or(std::set<fs::path>());
  std::error_code error;
  for (fs::directory_iterator entry(path.parent_path() / ".", error), end;
       !in_memory_ && !error && entry != end; entry.increment(error)) {
    others.insert(entry->path().lexically_normal());
  }
  base::NearestName nearest(path.filename().native());
  for (const fs::path& other : others) {
    if (other.parent_path() == path.parent_path()) nearest.Consider(other.filename().native());
  }
  return nearest.Hint();
}

}  // namespace belfry::content
