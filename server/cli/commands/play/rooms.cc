#include <absl/strings/str_cat.h>

#include "cli/client/remote.h"
#include "cli/commands/play/play_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"

namespace belfry::cli {

Exit ListRooms(const ClientFlags& client) {
  const Result<std::vector<Room>> rooms = Connect(client.server)->ListRooms().Wait();
  if (!rooms.ok()) return Fail(client, rooms.error());
  Table table = {{"ID", "NAME", "SPACE", "HEIGHT (mm)", "CORNERS"}};
  for (const Room& room : *rooms) {
    table.push_back(
        {room.id, room.name.empty() ? "-" : room.name, room.space.empty() ? "-" : room.space,
         room.height ? absl::StrCat(room.height->low, " to ", room.height->high) : "any",
         absl::StrCat(room.outline.size())});
  }
  return PrintResult(client, Object({{"rooms", ToJson(*rooms)}}), table);
}

}  // namespace belfry::cli
