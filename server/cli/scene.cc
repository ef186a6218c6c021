#include <iostream>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "cli/remote.h"
#include "cli/signals.h"
#include "cli/words.h"

namespace belfry::cli {
namespace {

Result<Point> PositionOf(Client& shard, const SceneFlags& flags) {
  if (!flags.beside.empty()) {
    const Result<NpcReport> report = shard.GetNpc(flags.beside).Wait();
    return report.ok() ? Beside(shard, report->npc, flags.player) : report.error();
  }
  const Point point = ReadPoint(flags.at);
  const Result<Done> known = CheckSpace(shard, point.space);
  return known.ok() ? Result<Point>(point) : known.error();
}

std::string Heading(const Scene& scene) {
  std::string where = scene.room_id.empty() ? "outdoors" : "in " + scene.room_id;
  if (!scene.room_name.empty()) where += " (" + scene.room_name + ")";
  return ToTheSecond(scene.time) + ", " + where + ": " +
         Count(scene.members.size() + scene.omitted_count, "NPC") + " present" +
         (scene.omitted_count > 0 ? ", of whom these are the nearest" : "");
}

void Print(const ClientFlags& client, const SceneFlags& flags, const Scene& scene) {
  if (client.json) return PrintJson(ToJson(scene));
  std::cout << (flags.text ? scene.text : Heading(scene) + "\n") << std::flush;
  if (flags.text || scene.members.empty()) return;
  Table table = {{"ID", "NAME", "DOING", "DEMEANOUR", "TOWARD THE PLAYER", "SETS OFF"}};
  for (const auto& [npc, relationship, set_off] : scene.members) {
    const bool stands = npc.walk.empty() && npc.driver != Driver::kGame;
    table.push_back({npc.id, npc.name, InWords(npc), npc.demeanour, InWords(relationship),
                     stands ? SetOffInWords(set_off, scene.time) : "-"});
  }
  PrintTable(table);
}

Exit Follow(const ClientFlags& client, const SceneFlags& flags, SceneView& view,
            StopRequest& stop) {
  for (bool begun = false, live = false; std::cout && !stop.WaitFor(kFrame);) {
    if (view.Poll()) {
      if (!std::exchange(begun, true)) {
        stop.ComeAfter(flags.seconds);
      } else if (!client.json) {
        std::cout << "\n";
      }
      Print(client, flags, view.scene());
    }
    const std::optional<Error>& error = view.error();
    if (error && (!begun || error->code != ErrorCode::kUnavailable)) return Fail(client, *error);
    if (std::exchange(live, view.live()) && !live) std::cerr << "lost the shard; reconnecting\n";
  }
  return Exit::kOk;
}

}  // namespace

Exit ShowScene(const ClientFlags& client, const SceneFlags& flags) {
  if (flags.at.empty() && flags.beside.empty()) {
    return Fail(Exit::kBadInput, "say where the player stands, as X,Y[,Z] [SPACE] or --beside NPC");
  }
  StopRequest stop;
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Point> position = PositionOf(*shard, flags);
  if (!position.ok()) return Fail(client, position.error());
  const Viewpoint viewpoint{flags.player, *position, flags.player_name, flags.max_npcs};
  if (flags.follow) return Follow(client, flags, *shard->WatchScene(viewpoint), stop);

  const Result<Scene> scene = stop.Await(shard->GetScene(viewpoint));
  if (!scene.ok()) return Fail(client, scene.error());
  Print(client, flags, *scene);
  return Exit::kOk;
}

}  // namespace belfry::cli
