#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands/commands.h"

// The commands for content designers.
namespace belfry::cli {

Exit Demo(const app::ServeFlags& flags);

struct CheckFlags {
  std::string world;
  std::vector<std::string> ignored;
  bool strict = false;
  bool zones = false;
  bool json = false;
};
Exit Check(const CheckFlags& flags);

struct BakeFlags {
  std::string world;
  bool force = false;
  bool json = false;
};
Exit Bake(const BakeFlags& flags);

Exit Init(const std::string& folder);
Exit PrintSchema();

struct SimulateFlags {
  std::vector<std::string> files;
  ConnectionFlags server{.address = ""};  // If empty, each file runs on a local shard.
  bool json = false;
};
Exit Simulate(const SimulateFlags& flags);

Exit Explain(const ClientFlags& client, const std::string& id);

struct ForecastFlags {
  std::vector<std::string> npcs;
  std::string marker;
  bool next = false;
  std::optional<std::string> at;
  std::optional<std::string> from;
  std::optional<std::string> until;
  bool jump = false;
  std::vector<std::string> flags;  // As NAME=VALUE.
};
Exit ShowForecast(const ClientFlags& client, const ForecastFlags& flags);

struct RouteFlags {
  std::vector<std::string> words;  // [WORLD] FROM TO
  std::string space;
  std::optional<std::string> from_space;
  std::optional<std::string> to_space;
  std::string npc;
  std::optional<std::string> at;
  std::vector<std::string> flags;  // As NAME=VALUE.
};
Exit ShowRoute(const ClientFlags& client, const RouteFlags& flags);

}  // namespace belfry::cli
