#include "bench/colyseus.h"

#include <json/writer.h>

#include "system/program.h"
#include "wire.h"

namespace belfry::bench {
namespace {

Json::Value RunScript(const std::string& command, const std::string& argument) {
  const std::string script = BELFRY_SOURCE_DIR "/tests/bench/colyseus/baseline.js";
  test::Program node(
      {"node", "--expose-gc", "--max-old-space-size=8192", script, command, argument}, {},
      "/usr/bin/env");
  const test::Finished finished{node.Wait(), node.out(), node.err()};
  Check(finished.status == 0, "the Colyseus baseline failed: " + finished.err);
  return finished.Json();
}

Json::Value ToJson(const Sighting& sighting) {
  Json::Value json;
  json["time"] = ToWire(sighting.time);
  json["id"] = sighting.npc_id;
  if (!sighting.npc) return json;
  const Npc& npc = *sighting.npc;
  json["state"] = static_cast<int>(npc.state);
  json["place"] = npc.place;
  for (const auto& [at, time] :
       npc.walk.empty() ? std::vector{Waypoint{npc.last_position}} : npc.walk) {
    Json::Value& waypoint = json["walk"].append({});
    waypoint["x"] = at.x;
    waypoint["y"] = at.y;
    waypoint["time"] = ToWire(time);
  }
  return json;
}

}  // namespace

double ColyseusEntityBytes(int64_t count) {
  return RunScript("memory", std::to_string(count))["bytes"].asDouble();
}

Patches ColyseusPatches(const std::vector<const Sight*>& sights, GameTime start, GameTime end) {
  Json::Value recording;
  recording["start"] = ToWire(start);
  recording["end"] = ToWire(end);
  recording["frame"] = 1000 * kRate / 20;
  for (const Sight* sight : sights) {
    Json::Value& sightings = recording["players"].append(Json::arrayValue);
    for (const Sighting& sighting : sight->sightings) sightings.append(ToJson(sighting));
  }
  const test::ScratchFolder folder;
  const std::string text = Json::writeString(Json::StreamWriterBuilder(), recording);
  const Json::Value result = RunScript("patches", folder.Write("recording.json", text));
  return {result["bytes"].asDouble(), result["moves"].asDouble()};
}

}  // namespace belfry::bench
