// The commands that use the files embedded in the program: init, demo and schema.

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <string_view>

#include "base/spelling.h"
#include "base/temporary_folder.h"
#include "cli/commands/design/design_commands.h"
#include "cli/format/output.h"

namespace belfry::cli {
namespace {

namespace fs = std::filesystem;

struct EmbeddedFile {
  std::string_view path;
  std::string_view bytes;
};

constexpr EmbeddedFile kStarter[] = {
#include "starter.inc"
};

constexpr EmbeddedFile kDemo[] = {
#include "demo.inc"
};

constexpr EmbeddedFile kSchema[] = {
#include "schema.inc"
};

std::vector<EmbeddedFile> FilesToWrite() {
  std::vector<EmbeddedFile> files(std::begin(kStarter), std::end(kStarter));
  files.push_back({".belfry/schema.json", kSchema[0].bytes});
  return files;
}

// Hidden files, such as .git, are allowed, as long as nothing would be overwritten.
bool IsNewOrEmpty(const fs::path& folder) {
  if (!fs::exists(folder)) return true;
  if (!fs::is_directory(folder)) return false;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().native().starts_with('.')) return false;
  }
  return std::ranges::none_of(
      FilesToWrite(), [&](const EmbeddedFile& file) { return fs::exists(folder / file.path); });
}

void WriteFiles(const fs::path& folder, std::span<const EmbeddedFile> files) {
  for (const EmbeddedFile& file : files) {
    const fs::path path = folder / file.path;
    fs::create_directories(path.parent_path());
    if (std::ofstream(path, std::ios::binary) << file.bytes << std::flush) continue;
    throw fs::filesystem_error("", path, std::error_code(errno, std::generic_category()));
  }
}

Exit FailToWrite(const fs::filesystem_error& error) {
  return Fail(Exit::kFailed, "cannot write " + base::Quoted(error.path1().native()) + ": " +
                                 error.code().message());
}

}  // namespace

Exit Demo(const app::ServeFlags& flags) {
  const base::TemporaryFolder folder;
  app::ServeFlags demo = flags;
  demo.world = folder.path() / "bellwick";
  if (demo.db.empty()) demo.db = folder.path() / "demo.db";
  try {
    WriteFiles(demo.world, kDemo);
  } catch (const fs::filesystem_error& error) {
    return FailToWrite(error);
  }
  return Serve(demo);
}

Exit Init(const std::string& folder) {
  try {
    if (folder.empty() || !IsNewOrEmpty(folder)) {
      return Fail(Exit::kBadInput, base::Quoted(folder) + " is not a new or empty folder");
    }
    WriteFiles(folder, FilesToWrite());
  } catch (const fs::filesystem_error& error) {
    return FailToWrite(error);
  }
  std::cout << "Started a world in " << folder << ". Next:\n\n"
            << "  belfry check " << folder << "\n"
            << "  belfry serve " << folder << " --http 127.0.0.1:7421 --reload-on-change\n\n"
            << "Then open http://127.0.0.1:7421/ and edit the files. The map, for Tiled, is "
            << (fs::path(folder) / "maps/town.tmx").native() << ".\n";
  return Exit::kOk;
}

Exit PrintSchema() {
  std::cout << kSchema[0].bytes;
  return Exit::kOk;
}

}  // namespace belfry::cli
