#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands/commands.h"

// The director commands, which make the calls that a game's own servers would.
namespace belfry::cli {

// With nothing set, the clock is only shown.
struct ClockFlags {
  std::vector<std::string> time;  // A list, since "d2 06:00" may be two arguments.
  std::optional<double> hour;
  std::optional<double> rate;
  std::optional<bool> paused;
};
Exit ShowOrSetClock(const ClientFlags& client, const ClockFlags& flags);

struct EventsFlags {
  std::vector<std::string> kinds;
  std::vector<std::string> npcs;
  std::vector<std::string> markers;
  std::optional<std::string> after;
  bool history = false;
  bool hops = false;
  std::optional<double> seconds;
};
Exit WatchEvents(const ClientFlags& client, const EventsFlags& flags);

struct FlagFlags {
  std::string name;
  std::string value;
};
Exit ListFlags(const ClientFlags& client);
Exit SetFlag(const ClientFlags& client, const FlagFlags& flags);

struct AnimalsFlags {
  std::string marker;
  std::vector<std::string> animals;
  bool none = false;
  bool reset = false;
};
Exit ShowOrSetAnimals(const ClientFlags& client, const AnimalsFlags& flags);

struct ControlFlags {
  std::string npc;
  std::vector<std::string> pose;
  bool from_stdin = false;
  bool allow_talks = false;
  double lease_seconds = 10;
  std::optional<double> seconds;
};
Exit HoldControl(const ClientFlags& client, const ControlFlags& flags);
Exit ListControls(const ClientFlags& client, const std::string& npc);
Exit ReleaseControl(const ClientFlags& client, const std::string& npc);

// `words` are in the syntax of parse/directions.h.
Exit ListOrders(const ClientFlags& client, const std::string& npc);
Exit GiveOrder(const ClientFlags& client, const std::vector<std::string>& words);
Exit CancelOrder(const ClientFlags& client, const std::string& id);

Exit ListRaids(const ClientFlags& client);
Exit StartRaid(const ClientFlags& client, const std::vector<std::string>& words);
Exit EndRaid(const ClientFlags& client, const std::string& id);

Exit Spawn(const ClientFlags& client, const std::vector<std::string>& words);
Exit Remove(const ClientFlags& client, const std::vector<std::string>& words);

}  // namespace belfry::cli
