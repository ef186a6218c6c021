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

Json::Value ToJson(const ViewUpdate& view_update) {
  Json::Value json;
  json["time"] = ToWire(view_update.time);
  json["id"] = view_update.npc_id;
  if (!view_update.npc) return json;
  const Npc& npc = *view_update.npc;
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

Patches ColyseusPatches(const std::vector<const PlayerView*>& player_views, GameTime start,
                        GameTime end) {
  Json::Value recording;
  recording["start"] = ToWire(start);
  recording["end"] = ToWire(end);
  recording["frame"] = 1000 * kRate / 20;
  for (const PlayerView* player_view : player_views) {
    Json::Value& updates = recording["players"].append(Json::arrayValue);
    for (const ViewUpdate& view_update : player_view->updates) updates.append(ToJson(view_update));
  }
  const test::ScratchFolder folder;
  const std::string text = Json::writeString(Json::StreamWriterBuilder(), recording);
  const Json::Value result = RunScript("patches", folder.Write("recording.json", text));
  return {result["bytes"].asDouble(), result["moves"].asDouble()};
}

}  // namespace belfry::bench
