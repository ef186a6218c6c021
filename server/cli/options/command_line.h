#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/commands/design/design_commands.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/commands/operate/operate_commands.h"
#include "cli/commands/play/play_commands.h"

// Every command's name, flags and help. CLI11 is slow to compile, so only this folder includes it.
namespace belfry::cli {

// A CLI11 validator. An empty environment variable counts as unset, but an empty flag is probably a
// mistake.
inline std::string IfEmpty(const std::string& text) {
  return text.empty() ? "must not be empty" : "";
}

// Declares every command to CLI11, parses the arguments and runs the chosen command.
class CommandLine {
 public:
  CommandLine();

  // Runs the command that the arguments name.
  Exit Run(int argc, char** argv);

 private:
  // A command being declared: its options go on `app`, and fill in `flags`.
  template <typename Flags>
  struct Declared {
    CLI::App& app;
    Flags& flags;
  };

  // In shard_options.cc.
  void AddServe();
  static void AddShard(CLI::App& app, app::ServeFlags& flags, const char* db_help);
  void AddSimulate();
  void AddReload();
  void AddClock();
  void AddNpcs();
  void AddWatch();
  void AddEvents();
  void AddTalks();
  void AddWatchers();
  void AddBackup();

  // In access_options.cc.
  void AddTokens();
  static void AddAccess(CLI::App& app, app::AccessFlags& flags);
  static void AddCredentials(CLI::App& app, ConnectionFlags& connection);

  // In zone_options.cc.
  void AddShards();
  static void AddZone(CLI::App& app, app::ServeFlags& flags);

  // In design_options.cc.
  void AddInit();
  void AddCheck();
  void AddBake();
  void AddExplain();
  void AddForecast();
  void AddRoute();

  // In scene_options.cc.
  void AddScene();
  void AddRelationships();
  void AddPlayer();
  static void AddModel(CLI::App& app, app::ModelFlags& flags);

  // In director_options.cc.
  void AddFlags();
  void AddAnimals();
  void AddOrders();
  void AddRaids();
  void AddControl();
  void AddSpawning();

  // Adds a subcommand to `parent`. If one of its own subcommands is given, that runs instead.
  CLI::App& Add(CLI::App& parent, const char* name, const char* help, std::function<Exit()> run);

  template <typename Flags>
  Declared<Flags> Add(const char* name, const char* help, Exit (*run)(const Flags&)) {
    const auto flags = std::make_shared<Flags>();
    return {Add(app_, name, help, [=] { return run(*flags); }), *flags};
  }

  // Adds a command that is a client of a running shard. It takes --server and --json.
  CLI::App& AddClient(const char* name, const char* help, Exit (*run)(const ClientFlags&));

  template <typename Flags>
  Declared<Flags> AddClient(const char* name, const char* help,
                            Exit (*run)(const ClientFlags&, const Flags&)) {
    const Declared<Flags> command = AddVerb(app_, name, help, run);
    AddClientOptions(command.app);
    return command;
  }

  // Adds a client command, such as `order`, that needs a subcommand. AddVerb adds those.
  CLI::App& AddNoun(const char* name, const char* help);

  template <typename Flags>
  Declared<Flags> AddVerb(CLI::App& noun, const char* name, const char* help,
                          Exit (*run)(const ClientFlags&, const Flags&)) {
    const auto flags = std::make_shared<Flags>();
    return {Add(noun, name, help, [=, this] { return run(client_, *flags); }), *flags};
  }

  void AddClientOptions(CLI::App& app);
  void AddRequestId(CLI::App& app);
  static void AddJson(CLI::App& app, bool& json);
  static void AddSeconds(CLI::App& app, std::optional<double>& seconds);
  static CLI::Validator Within(double min, double max);

  // `--KEY VALUE`, which adds KEY=VALUE to `words`. Add the positional words first.
  static void AddKey(CLI::App& app, std::vector<std::string>& words, const std::string& key,
                     const char* value, const char* help);
  static void AddArea(CLI::App& app, std::vector<std::string>& words);

  // Runs a command that takes --request-id. If it is interrupted, says how to retry it.
  Exit RunWithRequestId();

  // Removes every other command. If none has that name, prints an error and returns false.
  bool Choose(const std::string& name);

  CLI::App app_{"Belfry: an authoritative NPC schedule server", "belfry"};
  ClientFlags client_;
  bool takes_request_id_ = false;  // Whether the chosen command does.
  std::function<Exit()> command_;
};

}  // namespace belfry::cli
