#include "content/load.h"

#include <algorithm>

#include "content/draft.h"
#include "content/folder.h"
#include "content/link.h"
#include "content/read_documents.h"
#include "content/report.h"

namespace belfry::content {
namespace {

std::vector<const SourceFile*> InOrderOfName(const std::vector<SourceFile>& files) {
  std::vector<const SourceFile*> sorted;
  sorted.reserve(files.size());
  for (const SourceFile& file : files) sorted.push_back(&file);
  std::ranges::sort(sorted, std::less<>(), &SourceFile::name);
  return sorted;
}

// FNV-1a over each file's length and bytes. Names stay out of it, so a world can be moved.
uint64_t Digest(const std::vector<const SourceFile*>& files) {
  uint64_t digest = 0xcbf29ce484222325;
  const auto add = [&](std::string_view bytes) {
    for (const unsigned char byte : bytes) digest = (digest ^ byte) * 0x100000001b3;
  };
  for (const SourceFile* file : files) {
    add(std::to_string(file->text.size()) + ":");
    add(file->text);
  }
  return digest;
}

// `origin` is the name under which faults of the content as a whole are reported.
LoadResult Load(const std::string& origin, const std::vector<SourceFile>& files,
                const std::vector<Diagnostic>& unreadable) {
  Report report;
  Draft draft;
  for (const Diagnostic& error : unreadable) {
    report.Add(error);
    draft.unread.AddUnknown();
  }
  const std::vector<const SourceFile*> sorted = InOrderOfName(files);
  for (const SourceFile* file : sorted) ReadDocuments(*file, draft, report);
  if (draft.worlds.empty() && draft.unread.empty()) {
    report.Add({.file = origin,
                .message = R"(no "world" document; add {"kind": "world", "id": "my:town"})"});
  }

  World world = Link(std::move(draft), report);
  if (!report.empty()) return {.errors = std::move(report).Sorted()};
  world.digest = Digest(sorted);
  return {.world = std::make_shared<const World>(std::move(world))};
}

}  // namespace

LoadResult LoadWorld(const std::filesystem::path& folder) {
  const FolderContents contents = ReadFolder(folder);
  return Load(folder.string(), contents.files, contents.errors);
}

LoadResult ParseWorld(const std::vector<SourceFile>& files) {
  return Load(files.empty() ? "" : files.front().name, files, {});
}

}  // namespace belfry::content
