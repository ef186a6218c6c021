#include "cli/json.h"

#include <json/reader.h>
#include <json/writer.h>

#include <iostream>
#include <sstream>

#include "content/time.h"

namespace belfry::cli {
namespace {

Json::Value Data(const std::string& json) {
  Json::Value data;
  if (!json.empty()) std::istringstream(json) >> data;
  return data;
}

Json::Value OrNull(const std::string& text) { return text.empty() ? Json::Value() : text; }

}  // namespace

Json::Value Object(std::initializer_list<std::pair<const char*, Json::Value>> members) {
  Json::Value object(Json::objectValue);
  for (const auto& [name, value] : members) object[name] = value;
  return object;
}

Json::Value ToJson(std::string_view text) { return std::string(text); }

Json::Value ToJson(std::optional<GameTime> time) {
  return time ? content::ToMillis(*time) : Json::Value();
}

Json::Value ToJson(const Point& point) {
  return Object({{"x_mm", point.x}, {"y_mm", point.y}, {"z_mm", point.z}, {"space", point.space}});
}

Json::Value ToJson(const Clock& clock) {
  return Object({
      {"time", content::FormatTime(clock.time)},
      {"time_ms", ToJson(clock.time)},
      {"rate", clock.rate},
      {"paused", clock.paused},
      {"following", clock.following},
      {"generation", clock.generation},
  });
}

Json::Value ToJson(const Npc& npc) {
  Json::Value walk(Json::arrayValue);
  for (const Waypoint& waypoint : npc.walk) {
    walk.append(
        Object({{"position", ToJson(waypoint.position)}, {"time_ms", ToJson(waypoint.time)}}));
  }
  return Object({
      {"id", npc.id},
      {"name", npc.name},
      {"data", Data(npc.data_json)},
      {"state", ToJson(NameOf(npc.state))},
      {"driver", ToJson(NameOf(npc.driver))},
      {"mode", ToJson(NameOf(npc.mode))},
      {"plan_data", Data(npc.plan_data_json)},
      {"place", npc.place},
      {"to", OrNull(npc.to)},
      {"position", ToJson(npc.last_position)},
      {"facing_deg", npc.facing_deg},
      {"talk", ToJson(NameOf(npc.talk))},
      {"walk", walk},
  });
}

Json::Value ToJson(const Error& error) {
  Json::Value json = Object({{"reason", OrNull(error.reason)}, {"message", error.message}});
  if (error.retry_after) json["retry_after_ms"] = error.retry_after->count();
  if (error.retry_at) json["retry_at_ms"] = ToJson(error.retry_at);
  return json;
}

Json::Value ToJson(const content::Diagnostic& diagnostic) {
  return Object({{"file", diagnostic.file},
                 {"line", diagnostic.line},
                 {"column", diagnostic.column},
                 {"message", diagnostic.message}});
}

void PrintJson(const Json::Value& value) {
  Json::StreamWriterBuilder writer;
  writer["indentation"] = "";
  writer["precision"] = 15;
  std::cout << Json::writeString(writer, value) << "\n" << std::flush;
}

}  // namespace belfry::cli
