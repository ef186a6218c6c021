#include "cli/client/remote.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"

namespace belfry::cli {
namespace {

Exit PrintAllAnimals(const ClientFlags& client, const Map& map) {
  Json::Value json(Json::objectValue);
  Table table = {{"MARKER", "ANIMALS"}};
  for (const Marker& marker : map.markers) {
    if (marker.animals.empty()) continue;
    json[marker.id] = ToJson(marker.animals);
    table.push_back({marker.id, ToText(marker.animals)});
  }
  return PrintResult(client, Object({{"markers", json}}), table);
}

Exit PrintAnimals(const ClientFlags& client, const std::string& marker,
                  const std::vector<std::string>& animals) {
  return PrintResult(client, Object({{"marker", marker}, {"animals", ToJson(animals)}}),
                     marker + " has " + (animals.empty() ? "no animals" : ToText(animals)));
}

}  // namespace

Exit ShowOrSetAnimals(const ClientFlags& client, const AnimalsFlags& flags) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  if (flags.reset || flags.none || !flags.animals.empty()) {
    Director& director = shard->director();
    const Result<std::vector<std::string>> animals =
        flags.reset ? director.ResetAnimals(flags.marker, client.request_id).Wait()
                    : director.SetAnimals(flags.marker, flags.animals, client.request_id).Wait();
    return animals.ok() ? PrintAnimals(client, flags.marker, *animals)
                        : Fail(client, animals.error());
  }

  const Result<Map> map = shard->GetMap().Wait();
  if (!map.ok()) return Fail(client, map.error());
  if (flags.marker.empty()) return PrintAllAnimals(client, *map);
  const Result<Marker> marker = FindMarker(*map, flags.marker);
  return marker.ok() ? PrintAnimals(client, marker->id, marker->animals)
                     : Fail(client, marker.error());
}

}  // namespace belfry::cli
