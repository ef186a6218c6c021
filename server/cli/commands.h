#pragma once

#include <optional>
#include <string>
#include <vector>

// What each command takes. main.cc fills these from the command line, and says what each field
// means.
namespace belfry::cli {

enum class Exit {
  kOk = 0,
  kFailed = 1,    // The shard refused or did not answer, or an expectation failed.
  kBadInput = 2,  // The command line, a scenario file or the content is wrong.
};

inline constexpr const char* kDefaultAddress = "127.0.0.1:7420";

struct ServeFlags {
  std::string world;
  std::string db = "belfry.db";
  std::string listen = kDefaultAddress;
  std::optional<std::string> http;
  std::string downtime = "wait";
  bool paused = false;
  double talk_lease_seconds = 10;
  std::string log_level = "info";
};
Exit Serve(const ServeFlags& flags);

struct CheckFlags {
  std::string world;
  bool json = false;
};
Exit Check(const CheckFlags& flags);

struct SimulateFlags {
  std::vector<std::string> files;
  std::optional<std::string> server;
  bool json = false;
};
Exit Simulate(const SimulateFlags& flags);

// Of every command that is a client of a running shard.
struct ClientFlags {
  std::string server = kDefaultAddress;
  bool json = false;
};

Exit ShowStatus(const ClientFlags& client);

// With nothing set, the clock is only shown.
struct ClockFlags {
  std::vector<std::string> time;  // In words, since "d2 06:00" may come as two.
  std::optional<double> hour;
  std::optional<double> rate;
  std::optional<bool> paused;
  std::string request_id;
};
Exit ShowOrSetClock(const ClientFlags& client, const ClockFlags& flags);

struct NpcsFlags {
  std::string state;
  std::string place;
};
Exit ListNpcs(const ClientFlags& client, const NpcsFlags& flags);
Exit ShowNpc(const ClientFlags& client, const std::string& id);

struct WatchFlags {
  std::vector<int> circle;
  std::vector<int> box;
  std::string space;
  std::vector<std::string> npcs;
  std::optional<double> seconds;
};
Exit Watch(const ClientFlags& client, const WatchFlags& flags);

struct TalkFlags {
  std::string npc;
  std::string player = "cli";
  std::optional<double> seconds;
};
Exit HoldTalk(const ClientFlags& client, const TalkFlags& flags);

struct TalksFlags {
  std::string npc;
  std::string player;
};
Exit ListTalks(const ClientFlags& client, const TalksFlags& flags);
Exit BreakTalks(const ClientFlags& client, const TalksFlags& flags);

}  // namespace belfry::cli
