#pragma once

#include <absl/strings/str_replace.h>

#include <string>

#include "support/scratch_folder.h"

namespace belfry::test {

// A copy of the world in walled_town/, whose tiles are a metre wide:
//
//   m . . . N . . . .     N, S  the gates "north", shut in a siege, and "south", shut at curfew
//   . . . . # . . . .     w, e  the markers "west" and "east". t:ann walks east at 12:00, at 6 m a
//   . . . . # . . . .           minute. On Mondays, such as d1, a door leads on to "hall"
//   . . . . # . . . .     m     mud, at cost 3
//   . w . . S . . e .     Nothing leads to "moon". The tileset's picture, tiles.png, is missing.
class WalledTown {
 public:
  WalledTown() { EditMap("", ""); }

  // The text of the world's one document file, for a shard that keeps it in another folder.
  std::string Documents() const {
    return absl::StrReplaceAll(Original("world.json"), {{"town.tmx", map_file()}});
  }

  // Writes the original map with `from` replaced.
  void EditMap(const std::string& from, const std::string& to) const {
    folder_.Write("town.tmx", absl::StrReplaceAll(Original("town.tmx"), {{from, to}}));
  }

  std::string map_file() const { return folder_.path() / "town.tmx"; }
  const ScratchFolder& folder() const { return folder_; }

 private:
  static std::string Original(const std::string& name) {
    return ReadFile(BELFRY_SOURCE_DIR "/tests/support/walled_town/" + name);
  }

  ScratchFolder folder_;
};

}  // namespace belfry::test
