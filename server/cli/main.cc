// The command line: every command's name, flags and help.

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>

#include "cli/commands.h"
#include "content/spelling.h"

namespace belfry::cli {
namespace {

// Unlike CLI::Range, this refuses NaN, and says what it wants in plain words.
CLI::Validator Seconds(double min, double max) {
  const auto check = [=](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    std::ostringstream problem;
    if (std::isnan(value) || value < min || value > max)
      problem << "must be from " << min << " to " << max;
    return problem.str();
  };
  return {check, ""};
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "belfry " BELFRY_VERSION);
    app_.require_subcommand(0, 1);
    AddServe();
    AddSimulate();
    AddCheck();
    AddClient("status", "Show how a shard is doing", [this] { return ShowStatus(client_); });
    AddClock();
    AddNpcs();
    AddWatch();
    AddTalk();
    AddTalks();
  }

  Exit Run(int argc, char** argv) {
    if (argc > 1 && argv[1][0] != '-' && !IsCommand(argv[1])) return Exit::kBadInput;
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Exit::kOk : Exit::kBadInput;
    }
    if (command_) return command_();
    std::cerr << app_.help();
    return Exit::kBadInput;
  }

 private:
  bool IsCommand(const std::string& name) {
    content::NearestName nearest(name);
    for (const CLI::App* command : app_.get_subcommands({})) {
      if (command->get_name() == name) return true;
      nearest.Consider(command->get_name());
    }
    std::cerr << "error: no command " << content::Quoted(name) << nearest.Hint() << "\n";
    return false;
  }

  CLI::App& Add(const char* name, const char* help, std::function<Exit()> command) {
    return *app_.add_subcommand(name, help)->callback([this, command = std::move(command)] {
      command_ = command;
    });
  }

  CLI::App& AddClient(const char* name, const char* help, std::function<Exit()> command) {
    CLI::App& app = Add(name, help, std::move(command));
    app.add_option("--server", client_.server, "The shard's HOST:PORT")
        ->envname("BELFRY_SERVER")
        ->capture_default_str();
    AddJson(app, client_.json);
    return app;
  }

  static void AddJson(CLI::App& app, bool& json) {
    app.add_flag("--json", json, "Print JSON, for scripts");
  }

  static void AddSeconds(CLI::App& app, std::optional<double>& seconds) {
    app.add_option("--for", seconds, "Stop after so many real seconds, not at Ctrl-C")
        ->check(Seconds(0, 1e8));
  }

  void AddServe() {
    CLI::App& app = Add("serve", "Run a shard", [this] { return Serve(serve_); });
    app.option_defaults()->always_capture_default();
    app.add_option("world", serve_.world, "The world's folder")
        ->envname("BELFRY_WORLD")
        ->required();
    app.add_option("--db", serve_.db, "The SQLite file; made if missing")->envname("BELFRY_DB");
    app.add_option("--listen", serve_.listen, "HOST:PORT for gRPC")->envname("BELFRY_LISTEN");
    app.add_option("--http", serve_.http, "HOST:PORT for HTTP; none is opened without this")
        ->envname("BELFRY_HTTP");
    app.add_option("--downtime", serve_.downtime, "What the clock did while the shard was down")
        ->envname("BELFRY_DOWNTIME")
        ->check(CLI::IsMember({"wait", "run"}));
    app.add_flag("--paused", serve_.paused, "Pause the clock at start")->envname("BELFRY_PAUSED");
    app.add_option("--talk-lease-seconds", serve_.talk_lease_seconds,
                   "How long a talk lasts unless it is renewed")
        ->envname("BELFRY_TALK_LEASE_SECONDS")
        ->check(Seconds(0.1, 3600));
    app.add_option("--log-level", serve_.log_level, "The least that is logged")
        ->envname("BELFRY_LOG_LEVEL")
        ->check(CLI::IsMember({"info", "warning", "error"}));
  }

  void AddSimulate() {
    CLI::App& app = Add("simulate", "Run scenario files", [this] { return Simulate(simulate_); });
    app.add_option("files", simulate_.files, "The scenario files")->required();
    app.add_option("--server", simulate_.server,
                   "Use the live shard at HOST:PORT, which pauses and sets its clock");
    AddJson(app, simulate_.json);
  }

  void AddCheck() {
    CLI::App& app = Add("check", "Check a world's content", [this] { return Check(check_); });
    app.add_option("world", check_.world, "The world's folder")->required();
    AddJson(app, check_.json);
  }

  void AddClock() {
    CLI::App& app = AddClient("clock", "Show or change the clock",
                              [this] { return ShowOrSetClock(client_, clock_); });
    app.add_option("--request-id", clock_.request_id,
                   "Make a change once, however often it is run");
    app.require_subcommand(0, 1)->fallthrough();
    app.add_subcommand("set", "Set the time")
        ->add_option("time", clock_.time, "[dN] HH:MM[:SS[.mmm]], today if it names no day")
        ->required();
    app.add_subcommand("hour", "Go to the next time that an hour comes round")
        ->add_option("hour", clock_.hour, "From 0 to 24, such as 6.5")
        ->required();
    app.add_subcommand("rate", "Set the rate")
        ->add_option("rate", clock_.rate, "Game seconds a real second")
        ->required();
    app.add_subcommand("pause", "Stop the clock")->callback([this] { clock_.paused = true; });
    app.add_subcommand("resume", "Start it again")->callback([this] { clock_.paused = false; });
  }

  void AddNpcs() {
    CLI::App& list =
        AddClient("npcs", "List the NPCs", [this] { return ListNpcs(client_, npcs_); });
    list.add_option("--state", npcs_.state, "Only those in this state")
        ->check(CLI::IsMember({"at_place", "walking", "hurrying", "talking"}));
    list.add_option("--place", npcs_.place, "Only those who last stood at this marker");
    AddClient("npc", "Show one NPC", [this] { return ShowNpc(client_, npc_); })
        .add_option("id", npc_, "The NPC's id")
        ->required();
  }

  void AddWatch() {
    CLI::App& app = AddClient("watch", "Follow what the NPCs do, everywhere unless told where",
                              [this] { return Watch(client_, watch_); });
    CLI::Option* circle = app.add_option("--circle", watch_.circle, "X,Y,RADIUS in millimetres");
    CLI::Option* box = app.add_option("--box", watch_.box, "X1,Y1,X2,Y2 in millimetres");
    circle->delimiter(',')->expected(3);
    box->delimiter(',')->expected(4)->excludes(circle);
    app.add_option("--space", watch_.space, "The space of the circle or box");
    app.add_option("--npc", watch_.npcs, "These NPCs, wherever they go")->excludes(circle, box);
    AddSeconds(app, watch_.seconds);
  }

  void AddTalk() {
    CLI::App& app = AddClient("talk", "Stop an NPC for a talk, as a player beside it",
                              [this] { return HoldTalk(client_, talk_); });
    app.add_option("npc", talk_.npc, "The NPC's id")->required();
    app.add_option("--player", talk_.player, "The player's id")->capture_default_str();
    AddSeconds(app, talk_.seconds);
  }

  void AddTalks() {
    CLI::App& app = AddClient("talks", "List the talks going on, or break them", [this] {
      return break_talks_ ? BreakTalks(client_, talks_) : ListTalks(client_, talks_);
    });
    app.add_option("--npc", talks_.npc, "Only the talks of this NPC");
    app.add_option("--player", talks_.player, "Only the talks of this player");
    app.fallthrough()
        ->add_subcommand("break", "End the talks of --npc or --player")
        ->callback([this] { break_talks_ = true; });
  }

  CLI::App app_{"Belfry: an authoritative NPC schedule server", "belfry"};
  std::function<Exit()> command_;

  ServeFlags serve_;
  SimulateFlags simulate_;
  CheckFlags check_;
  ClientFlags client_;
  ClockFlags clock_;
  NpcsFlags npcs_;
  std::string npc_;
  WatchFlags watch_;
  TalkFlags talk_;
  TalksFlags talks_;
  bool break_talks_ = false;
};

}  // namespace
}  // namespace belfry::cli

int main(int argc, char** argv) {
  try {
    return static_cast<int>(belfry::cli::CommandLine().Run(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return static_cast<int>(belfry::cli::Exit::kFailed);
  }
}
