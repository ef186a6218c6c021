#include "cli/options/command_line.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <utility>

#include "app/signals.h"
#include "base/spelling.h"
#include "cli/client/request_id.h"
#include "cli/format/output.h"
#include "cli/parse/duration.h"
#include "cli/parse/value_words.h"

namespace belfry::cli {
namespace {

// The type that the help of `app`, or of one of its subcommands, shows for the option.
ValueType TypeOfOption(const CLI::App& app, const std::string& name) {
  if (const CLI::Option* option = app.get_option_no_throw(name)) {
    const std::string type = option->get_type_name();
    if (type == "TIME") return ValueType::kTime;
    if (type == "DURATION") return ValueType::kDuration;
    const bool is_lengths =
        type == "LENGTH" || (type.starts_with('X') && !type.ends_with("[SPACE]"));
    return is_lengths ? ValueType::kLengths : ValueType::kWord;
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    if (const ValueType type = TypeOfOption(*command, name); type != ValueType::kWord) return type;
  }
  return ValueType::kWord;
}

}  // namespace

CommandLine::CommandLine() {
  app_.set_version_flag("--version", "belfry " BELFRY_VERSION);
  app_.require_subcommand(0, 1);
  AddServe();
  AddSimulate();
  AddInit();
  AddCheck();
  AddBake();
  AddClient("status", "Show how a shard is doing", ShowStatus);
  AddShards();
  AddReload();
  AddClock();
  AddNpcs();
  AddExplain();
  AddForecast();
  AddRoute();
  AddWatch();
  AddEvents();
  AddTalks();
  AddScene();
  AddRelationships();
  AddPlayer();
  AddFlags();
  AddAnimals();
  AddOrders();
  AddRaids();
  AddControl();
  AddSpawning();
  AddTokens();
  AddWatchers();
  AddBackup();
}

Exit CommandLine::Run(int argc, char** argv) {
  if (argc > 1 && argv[1][0] != '-' && !Choose(argv[1])) return Exit::kBadInput;
  try {
    std::vector<std::string> words =
        JoinOptionValues(std::vector<std::string>(argv + 1, argv + argc),
                         [&](const std::string& name) { return TypeOfOption(app_, name); });
    std::ranges::reverse(words);  // As CLI11 takes them.
    app_.parse(words);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? Exit::kOk : Exit::kBadInput;
  }
  if (!command_) {
    std::cerr << app_.help();
    return Exit::kBadInput;
  }
  return takes_request_id_ ? RunWithRequestId() : command_();
}

Exit CommandLine::RunWithRequestId() {
  if (client_.request_id.empty()) client_.request_id = GenerateRequestId();
  const app::StopRequest blocks_signals;
  const app::StopHandler handler({}, [this](int signal) {
    ReportInterruption(client_);
    app::DieOf(signal);
  });
  return command_();
}

// CLI11 reads the environment variables of every subcommand, even those not named, and they would
// override the flags of the one that was.
bool CommandLine::Choose(const std::string& name) {
  base::NearestName nearest(name);
  for (CLI::App* command : app_.get_subcommands({})) {
    if (command->get_name() == name) continue;
    nearest.Consider(command->get_name());
    app_.remove_subcommand(command);
  }
  if (!app_.get_subcommands({}).empty()) return true;
  std::cerr << "error: no command " << base::Quoted(name) << nearest.Hint() << "\n";
  return false;
}

CLI::App& CommandLine::Add(CLI::App& parent, const char* name, const char* help,
                           std::function<Exit()> run) {
  CLI::App* app = parent.add_subcommand(name, help);
  // CLI11 calls back the innermost command first.
  return *app->callback([this, app, run = std::move(run)] {
    if (!command_) command_ = run;
    takes_request_id_ |= app->get_option_no_throw("--request-id") != nullptr;
  });
}

CLI::App& CommandLine::AddClient(const char* name, const char* help,
                                 Exit (*run)(const ClientFlags&)) {
  CLI::App& app = Add(app_, name, help, [this, run] { return run(client_); });
  AddClientOptions(app);
  return app;
}

CLI::App& CommandLine::AddNoun(const char* name, const char* help) {
  CLI::App& app = Add(app_, name, help, nullptr);
  AddClientOptions(app);
  return *app.require_subcommand(0, 1)->fallthrough();
}

void CommandLine::AddClientOptions(CLI::App& app) {
  const auto with_host = [](const std::string& text) {
    const bool is_port = !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
    return is_port ? "127.0.0.1:" + text : text;
  };
  app.add_option("--server", client_.server.address, "The shard's HOST:PORT")
      ->transform(with_host)
      ->envname("BELFRY_SERVER")
      ->capture_default_str();
  AddJson(app, client_.json);
  AddCredentials(app, client_.server);
}

void CommandLine::AddRequestId(CLI::App& app) {
  app.add_option("--request-id", client_.request_id, "Make a change once, however often it is run");
}

void CommandLine::AddJson(CLI::App& app, bool& json) {
  app.add_flag("--json", json, "Print JSON, for scripts");
}

void CommandLine::AddSeconds(CLI::App& app, std::optional<double>& seconds) {
  app.add_option("--for", seconds, "Stop after so many real seconds, or such as 5m, not at Ctrl-C")
      ->type_name("DURATION")
      ->transform(ToPlainSeconds)
      ->check(Within(0, 1e8));
}

// Unlike CLI::Range, this rejects NaN, and has a readable error message.
CLI::Validator CommandLine::Within(double min, double max) {
  const auto check = [=](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    std::ostringstream problem;
    if (std::isnan(value) || value < min || value > max) {
      problem << std::setprecision(10) << "must be from " << min << " to " << max;
    }
    return problem.str();
  };
  return {check, ""};
}

void CommandLine::AddKey(CLI::App& app, std::vector<std::string>& words, const std::string& key,
                         const char* value, const char* help) {
  const auto add = [&words, key](const std::string& text) { words.push_back(key + "=" + text); };
  app.add_option("--" + key)->description(help)->type_name(value)->each(add);
}

void CommandLine::AddArea(CLI::App& app, std::vector<std::string>& words) {
  AddKey(app, words, "circle", "X,Y,RADIUS", "A circle, in millimetres or such as 30m,0,15m");
  AddKey(app, words, "box", "X1,Y1,X2,Y2", "A box, in millimetres or such as 0,0,30m,15m");
  AddKey(app, words, "space", "NAME", "The space of the circle or box");
  const auto add = [&words](const std::vector<std::string>& ids) {
    words.push_back("npcs=" + absl::StrJoin(ids, ","));
  };
  app.add_option_function<std::vector<std::string>>("--npc", add, "These NPCs, wherever they go")
      ->type_name("ID");
}

Exit RunCommandLine(int argc, char** argv) { return CommandLine().Run(argc, argv); }

}  // namespace belfry::cli
