#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What each command takes. The files in options/ fill these from the command line, and say what
// each field means. A command may throw BadWords.
namespace belfry::cli {

enum class Exit {
  kOk = 0,
  kFailed = 1,    // The shard refused or did not answer, or an expectation failed.
  kBadInput = 2,  // The command line, a scenario file or the content is wrong.
};

Exit RunCommandLine(int argc, char** argv);

inline constexpr const char* kDefaultAddress = "127.0.0.1:7420";

struct ModelFlags {
  std::string url;
  std::string name;
  std::string key;
  std::string key_file;
  std::string extra;
  double timeout_seconds = 10;
  size_t queue = 256;
  int parallel = 2;
};

struct AccessFlags {
  std::string keys;
  std::string audience = "belfry";
  std::string tls_cert;
  std::string tls_key;
  bool make_secrets = false;
  bool insecure = false;
  double player_calls_per_second = 100;
  size_t player_watches = 16;
  size_t player_talks = 8;
  int64_t player_radius_mm = 1'000'000;
};

struct EtcdFlags {
  std::vector<std::string> addresses;
  std::string prefix = "/belfry/";
  std::string ca;
  std::string cert;
  std::string key;
  std::string advertise;
  std::string advertise_http;
};

struct ServeFlags {
  std::string world;
  std::string zone;
  std::string db = "belfry.db";
  std::string listen = kDefaultAddress;
  std::optional<std::string> http;
  std::optional<std::string> metrics;
  double http_timeout_seconds = 10;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  std::string downtime = "wait";
  bool paused = false;
  bool reload_on_change = false;
  size_t event_history = 100'000;
  double talk_lease_seconds = 10;
  std::string log_level = "info";
  std::string log_format = "text";
  double drain_seconds = 0;
  AccessFlags access;
  ModelFlags model;
  EtcdFlags etcd;
};
Exit Serve(const ServeFlags& flags);
Exit Demo(const ServeFlags& flags);

Exit MakeKey(const std::string& folder);

struct TokenFlags {
  std::string role;
  std::string subject;
  std::string life = "1h";
  std::string keys;
  std::string key;
  std::string audience = "belfry";
};
Exit MintToken(const TokenFlags& flags);

struct RestoreFlags {
  std::string backup;
  std::string db = "belfry.db";
};
Exit Restore(const RestoreFlags& flags);

// How to get to a running shard, and into it.
struct Reach {
  std::string address = kDefaultAddress;
  std::string token;
  std::string token_file;
  std::string keys;
  std::string audience = "belfry";
  bool tls = false;
  std::string ca;
  std::string server_name;

  bool has_tls() const { return tls || !ca.empty() || !server_name.empty(); }
};

struct CheckFlags {
  std::string world;
  std::vector<std::string> ignored;
  bool strict = false;
  bool zones = false;
  bool json = false;
};
Exit Check(const CheckFlags& flags);

Exit Init(const std::string& folder);
Exit PrintSchema();

struct SimulateFlags {
  std::vector<std::string> files;
  Reach server{.address = ""};  // With no address, each has a shard of its own.
  bool json = false;
};
Exit Simulate(const SimulateFlags& flags);

// Of every command that is a client of a running shard.
struct ClientFlags {
  Reach server;
  bool json = false;
  std::string request_id;
};

Exit ShowStatus(const ClientFlags& client);

struct ShardsFlags {
  std::optional<std::string> zone;
  std::optional<std::string> npc;
};
Exit ListShards(const ClientFlags& client, const ShardsFlags& flags);

Exit Backup(const ClientFlags& client, const std::string& file);

struct WatchersFlags {
  std::string subject;
  uint64_t id = 0;
};
Exit ListWatchers(const ClientFlags& client, const WatchersFlags& flags);
Exit DropWatchers(const ClientFlags& client, const WatchersFlags& flags);

struct ReloadFlags {
  bool dry_run = false;
};
Exit Reload(const ClientFlags& client, const ReloadFlags& flags);

// With nothing set, the clock is only shown.
struct ClockFlags {
  std::vector<std::string> time;  // In words, since "d2 06:00" may come as two.
  std::optional<double> hour;
  std::optional<double> rate;
  std::optional<bool> paused;
};
Exit ShowOrSetClock(const ClientFlags& client, const ClockFlags& flags);

struct NpcsFlags {
  std::optional<std::string> state;
  std::optional<std::string> driver;
  std::string place;
};
Exit ListNpcs(const ClientFlags& client, const NpcsFlags& flags);
Exit ShowNpc(const ClientFlags& client, const std::string& id);

Exit Explain(const ClientFlags& client, const std::string& id);

struct ForecastFlags {
  std::vector<std::string> npcs;
  std::string marker;
  bool next = false;
  std::vector<std::string> at;  // These three are in words, as ClockFlags::time is.
  std::vector<std::string> from;
  std::vector<std::string> until;
  bool jump = false;
  std::vector<std::string> flags;  // As NAME=VALUE.
};
Exit ShowForecast(const ClientFlags& client, const ForecastFlags& flags);

struct WatchFlags {
  std::vector<std::string> area;  // As KEY=VALUE.
  std::optional<double> seconds;
};
Exit Watch(const ClientFlags& client, const WatchFlags& flags);

struct EventsFlags {
  std::vector<std::string> kinds;
  std::vector<std::string> npcs;
  std::vector<std::string> markers;
  std::optional<std::string> after;
  bool history = false;
  std::optional<double> seconds;
};
Exit WatchEvents(const ClientFlags& client, const EventsFlags& flags);

struct TalkFlags {
  std::string npc;
  std::string player = "cli";
  std::vector<std::string> at;
  std::optional<double> seconds;
};
Exit HoldTalk(const ClientFlags& client, const TalkFlags& flags);

struct TalksFlags {
  std::string npc;
  std::string player;
};
Exit ListTalks(const ClientFlags& client, const TalksFlags& flags);
Exit BreakTalks(const ClientFlags& client, const TalksFlags& flags);

Exit ListRooms(const ClientFlags& client);

struct SceneFlags {
  std::vector<std::string> at;
  std::string beside;
  std::string player = "cli";
  std::string player_name;
  int max_npcs = 0;
  bool text = false;
  bool follow = false;
  std::optional<double> seconds;
};
Exit ShowScene(const ClientFlags& client, const SceneFlags& flags);

struct RelationshipsFlags {
  std::string player;
  std::string npc;
};
Exit ListRelationships(const ClientFlags& client, const RelationshipsFlags& flags);

struct InteractFlags {
  std::string npc;
  std::string player;
  std::vector<std::string> words;  // Those of directions.h.
  std::string text;
};
Exit Interact(const ClientFlags& client, const InteractFlags& flags);

Exit ExportPlayer(const ClientFlags& client, const std::string& player);

struct EraseFlags {
  std::string player;
  bool purge = false;
};
Exit ErasePlayer(const ClientFlags& client, const EraseFlags& flags);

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

// The words are those of directions.h.
Exit ListOrders(const ClientFlags& client, const std::string& npc);
Exit GiveOrder(const ClientFlags& client, const std::vector<std::string>& words);
Exit CancelOrder(const ClientFlags& client, const std::string& id);

Exit ListRaids(const ClientFlags& client);
Exit StartRaid(const ClientFlags& client, const std::vector<std::string>& words);
Exit EndRaid(const ClientFlags& client, const std::string& id);

Exit Spawn(const ClientFlags& client, const std::vector<std::string>& words);
Exit Remove(const ClientFlags& client, const std::vector<std::string>& npcs);

}  // namespace belfry::cli
