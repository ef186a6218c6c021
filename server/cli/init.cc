// The commands that write out what is built into the program.

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <string_view>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/temporary_folder.h"
#include "content/spelling.h"

namespace belfry::cli {
namespace {

namespace fs = std::filesystem;

struct File {
  std::string_view path;
  std::string_view text;
};

constexpr File kStarter[] = {
#include "starter.inc"
};

constexpr File kDemo[] = {
#include "demo.inc"
};

constexpr File kSchema[] = {
#include "schema.inc"
};

std::vector<File> FilesToWrite() {
  std::vector<File> files(std::begin(kStarter), std::end(kStarter));
  files.push_back({".belfry/schema.json", kSchema[0].text});
  return files;
}

// Hidden names, such as .git, may be there, as long as nothing would be written over.
bool IsFree(const fs::path& folder) {
  if (!fs::exists(folder)) return true;
  if (!fs::is_directory(folder)) return false;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().native().starts_with('.')) return false;
  }
  return std::ranges::none_of(FilesToWrite(),
                              [&](const File& file) { return fs::exists(folder / file.path); });
}

void Write(const fs::path& folder, std::span<const File> files) {
  for (const File& file : files) {
    const fs::path path = folder / file.path;
    fs::create_directories(path.parent_path());
    if (std::ofstream(path, std::ios::binary) << file.text << std::flush) continue;
    throw fs::filesystem_error("", path, std::error_code(errno, std::generic_category()));
  }
}

Exit FailToWrite(const fs::filesystem_error& error) {
  return Fail(Exit::kFailed, "cannot write " + content::Quoted(error.path1().native()) + ": " +
                                 error.code().message());
}

}  // namespace

Exit Demo(const ServeFlags& flags) {
  const TemporaryFolder folder;
  ServeFlags demo = flags;
  demo.world = folder.path() / "bellwick";
  if (demo.db.empty()) demo.db = folder.path() / "demo.db";
  try {
    Write(demo.world, kDemo);
  } catch (const fs::filesystem_error& error) {
    return FailToWrite(error);
  }
  return Serve(demo);
}

Exit Init(const std::string& folder) {
  try {
    if (folder.empty() || !IsFree(folder)) {
      return Fail(Exit::kBadInput, content::Quoted(folder) + " is not a new or empty folder");
    }
    Write(folder, FilesToWrite());
  } catch (const fs::filesystem_error& error) {
    return FailToWrite(error);
  }
  std::cout << "Started a world in " << folder << ". Next:\n\n"
            << "  belfry check " << folder << "\n"
            << "  belfry serve " << folder << " --http 127.0.0.1:7421 --reload-on-change\n\n"
            << "Then open http://127.0.0.1:7421/ and edit the files.\n";
  return Exit::kOk;
}

Exit PrintSchema() {
  std::cout << kSchema[0].text;
  return Exit::kOk;
}

}  // namespace belfry::cli
