#include "cli/commands.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/words.h"

namespace belfry::cli {
namespace {

Exit ListAll(const ClientFlags& client, const Map& map) {
  Json::Value json(Json::objectValue);
  Table table = {{"MARKER", "ANIMALS"}};
  for (const Marker& marker : map.markers) {
    if (marker.animals.empty()) continue;
    json[marker.id] = ToJson(marker.animals);
    table.push_back({marker.id, InWords(marker.animals)});
  }
  return Tell(client, Object({{"markers", json}}), table);
}

Exit Show(const ClientFlags& client, const std::string& marker,
          const std::vector<std::string>& animals) {
  return Tell(client, Object({{"marker", marker}, {"animals", ToJson(animals)}}),
              marker + " has " + (animals.empty() ? "no animals" : InWords(animals)));
}

}  // namespace

Exit ShowOrSetAnimals(const ClientFlags& client, const AnimalsFlags& flags) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  if (flags.reset || flags.none || !flags.animals.empty()) {
    Director& director = shard->director();
    const Result<std::vector<std::string>> animals =
        flags.reset ? director.ResetAnimals(flags.marker, client.request_id).Wait()
                    : director.SetAnimals(flags.marker, flags.animals, client.request_id).Wait();
    return animals.ok() ? Show(client, flags.marker, *animals) : Fail(client, animals.error());
  }

  const Result<Map> map = shard->GetMap().Wait();
  if (!map.ok()) return Fail(client, map.error());
  if (flags.marker.empty()) return ListAll(client, *map);
  const Result<Marker> marker = FindMarker(*map, flags.marker);
  return marker.ok() ? Show(client, marker->id, marker->animals) : Fail(client, marker.error());
}

}  // namespace belfry::cli
