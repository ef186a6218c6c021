#include "content/folder.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>

#include "content/file_names.h"
#include "content/json/recognise.h"

namespace belfry::content {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMaxFileBytes = uintmax_t{1} << 30;
constexpr size_t kSniffedBytes = 4096;

constexpr char kMisnamedMessage[] =
    "this file is not read, as its name does not end in .json; rename it, or if it is not content, "
    "start its name with a dot";
constexpr char kDoubtfulMessage[] =
    R"(this file is not read, as it seems to be another tool's: it holds no document with a known )"
    R"("kind". If it is content, rename it to see what is wrong with it)";

class FolderLister {
 public:
  FolderListing Run(const fs::path& folder) && {
    std::error_code error;
    const fs::file_status status = fs::status(folder, error);
    if (status.type() == fs::file_type::not_found) {
      Fail(folder, "no such folder");
    } else if (!error && !fs::is_directory(status)) {
      Fail(folder, "not a folder; a world is a folder of .json files");
    } else {
      Enter(folder, /*in_node_modules=*/false);
    }
    if (std::ranges::none_of(listing_.files, &ListedFile::is_json) && listing_.errors.empty()) {
      Fail(folder, "no .json files in this folder or below it");
    }
    return std::move(listing_);
  }

 private:
  void Enter(const fs::path& folder, bool in_node_modules) {
    for (const fs::path& path : List(folder)) {
      std::error_code ignored;
      const std::string name = path.filename();
      if (name.starts_with('.')) continue;
      if (in_node_modules && fs::exists(path / "package.json", ignored)) continue;
      if (HasContentExtension(name)) {
        const bool is_tools = in_node_modules || IsAnotherToolsName(name);
        listing_.files.push_back({path, is_tools ? FileClass::kToolsJson : FileClass::kContent});
      } else if (fs::is_directory(path, ignored)) {
        Enter(path, in_node_modules || name == "node_modules");
      } else if (LooksLikeContent(name)) {
        listing_.files.push_back(
            {path, in_node_modules ? FileClass::kPlainText : FileClass::kMisnamed});
      } else if (IsPlainTextName(name)) {
        listing_.files.push_back({path, FileClass::kPlainText});
      }
    }
  }

  // Sorted, so that a folder that symlinks give two paths is always entered by the same one.
  std::vector<fs::path> List(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code error;
    const fs::path real_path = fs::canonical(folder, error);
    if (!error && entered_.insert(real_path).second) {
      for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
           entry.increment(error)) {
        paths.push_back(entry->path());
      }
    }
    if (error) Fail(folder, "cannot read this folder: " + error.message());
    std::ranges::sort(paths);
    return paths;
  }

  void Fail(const fs::path& path, std::string message) {
    listing_.errors.push_back({.file = path.string(), .message = std::move(message)});
  }

  FolderListing listing_;
  std::set<fs::path> entered_;
};

// Reads `file` into `text`, or gives the reason why it cannot.
std::string Read(const fs::path& file, std::string& text) {
  std::error_code error;
  // Opening a pipe would wait for a writer, and a device may never end.
  if (!fs::is_regular_file(file, error) && !error) {
    return "not a regular file, though its name ends in .json";
  }
  const uintmax_t size = fs::file_size(file, error);
  if (error) return "cannot read this file: " + error.message();
  if (size > kMaxFileBytes) return "this file is over 1 GiB; split it";

  text.resize(size);
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return "cannot read this file: " + std::generic_category().message(errno);
  if (!stream.read(text.data(), std::ssize(text))) return "cannot read this file to its end";
  return "";
}

// Empty if it cannot be read.
std::string StartOf(const fs::path& file) {
  if (std::error_code error; !fs::is_regular_file(file, error)) return "";
  std::string text(kSniffedBytes, '\0');
  text.resize(std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text)).gcount());
  return text;
}

void AddJsonFile(const ListedFile& listed, FolderContents& contents) {
  SourceFile file{.name = listed.path.string()};
  if (std::string failure = Read(listed.path, file.text); !failure.empty()) {
    contents.errors.push_back({.file = file.name, .message = std::move(failure)});
    return;
  }
  if (IsEditorJson(file)) return;  // It is read if a level names it.
  const Verdict verdict = listed.type == FileClass::kContent ? Verdict::kContent : Recognise(file);
  if (verdict == Verdict::kContent) {
    contents.files.push_back(std::move(file));
  } else if (verdict == Verdict::kDoubtful) {
    contents.skipped.push_back({.file = file.name, .message = kDoubtfulMessage});
  }
}

}  // namespace

FolderListing ListFolder(const fs::path& folder) { return FolderLister().Run(folder); }

FolderContents ReadFolder(const fs::path& folder) {
  FolderListing listing = ListFolder(folder);
  FolderContents contents{.errors = std::move(listing.errors)};
  for (const ListedFile& file : listing.files) {
    if (file.is_json()) {
      AddJsonFile(file, contents);
    } else if (file.type == FileClass::kMisnamed || StartsLikeContent(StartOf(file.path))) {
      contents.skipped.push_back({.file = file.path.string(), .message = kMisnamedMessage});
    }
  }
  return contents;
}

}  // namespace belfry::content
