// The commands that run, inspect or administer a shard.

#include <absl/strings/str_join.h>

#include "cli/options/command_line.h"
#include "cli/parse/duration.h"
#include "cli/parse/values.h"

namespace belfry::cli {

void CommandLine::AddServe() {
  const auto [app, flags] = Add("serve", "Run a shard", Serve);
  app.add_option("world", flags.world, "The world's folder")->envname("BELFRY_WORLD")->required();
  AddShard(app, flags, "The SQLite file; made if missing");
  AddZone(app, flags);

  const auto [demo, demo_flags] = Add("demo", "Run the demo town, with the inspector", Demo);
  demo_flags.db = "";
  demo_flags.http = "127.0.0.1:7421";
  AddShard(demo, demo_flags, "A SQLite file to keep it in; without one, nothing is kept");
}

void CommandLine::AddShard(CLI::App& app, app::ServeFlags& flags, const char* db_help) {
  app.option_defaults()->always_capture_default();
  app.add_option("--db", flags.db, db_help)->envname("BELFRY_DB");
  app.add_option("--listen", flags.listen, "HOST:PORT for gRPC")->envname("BELFRY_LISTEN");
  app.add_option("--http", flags.http, "HOST:PORT for the inspector and calls by HTTP")
      ->envname("BELFRY_HTTP");
  app.add_option("--metrics", flags.metrics,
                 "HOST:PORT for metrics and probes alone, with no TLS and no token")
      ->envname("BELFRY_METRICS");
  app.add_option("--http-timeout-seconds", flags.http_timeout_seconds,
                 "How long a request's head, and then its body, may take to come")
      ->envname("BELFRY_HTTP_TIMEOUT_SECONDS")
      ->type_name("DURATION")
      ->transform(ToPlainSeconds)
      ->check(Within(0.1, 3600));
  app.add_option("--http-idle-seconds", flags.http_idle_seconds,
                 "How long an idle HTTP connection is kept; longer than a proxy keeps it")
      ->envname("BELFRY_HTTP_IDLE_SECONDS")
      ->type_name("DURATION")
      ->transform(ToPlainSeconds)
      ->check(Within(1, 86'400));
  app.add_option("--allow-host", flags.allowed_hosts,
                 "A name that HTTP answers to, besides localhost and IP addresses")
      ->envname("BELFRY_ALLOW_HOST")
      ->type_name("NAME")
      ->default_str("")
      ->allow_extra_args(false)
      ->delimiter(',');
  app.add_option("--allow-origin", flags.allowed_origins,
                 "A site whose pages may make calls, such as http://localhost:5173")
      ->envname("BELFRY_ALLOW_ORIGIN")
      ->type_name("ORIGIN")
      ->default_str("")
      ->allow_extra_args(false)
      ->delimiter(',');
  app.add_option("--downtime", flags.downtime, "What the clock did while the shard was down")
      ->envname("BELFRY_DOWNTIME")
      ->transform(CLI::IsMember({"wait", "run"}, CLI::ignore_case));
  app.add_flag("--paused", flags.paused, "Pause the clock at start")->envname("BELFRY_PAUSED");
  app.add_flag("--reload-on-change", flags.reload_on_change,
               "Reload whenever the world's files change, as SIGHUP does")
      ->envname("BELFRY_RELOAD_ON_CHANGE");
  app.add_option("--event-history", flags.event_history,
                 "How many events are kept for readers that resume")
      ->envname("BELFRY_EVENT_HISTORY")
      ->check(Within(1, 1e8));
  app.add_option("--talk-lease-seconds", flags.talk_lease_seconds,
                 "How long a talk lasts unless it is renewed")
      ->envname("BELFRY_TALK_LEASE_SECONDS")
      ->type_name("DURATION")
      ->transform(ToPlainSeconds)
      ->check(Within(0.1, 3600));
  app.add_option("--longest-step-ms", flags.longest_step_ms,
                 "How long a change may hold up calls; a larger one is made on a copy")
      ->envname("BELFRY_LONGEST_STEP_MS")
      ->check(Within(0, 60'000));
  app.add_option("--log-level", flags.log_level, "The least that is logged")
      ->envname("BELFRY_LOG_LEVEL")
      ->transform(CLI::IsMember({"info", "warning", "error"}, CLI::ignore_case));
  app.add_option("--log-format", flags.log_format, "Lines of text, or a JSON object a line")
      ->envname("BELFRY_LOG_FORMAT")
      ->transform(CLI::IsMember({"text", "json"}, CLI::ignore_case));
  app.add_option("--drain-seconds", flags.drain_seconds,
                 "How long it serves on after SIGTERM, while saying that it is not ready")
      ->envname("BELFRY_DRAIN_SECONDS")
      ->type_name("DURATION")
      ->transform(ToPlainSeconds)
      ->check(Within(0, 3600));
  AddAccess(app, flags.access);
  AddModel(app, flags.model);
}

void CommandLine::AddSimulate() {
  const auto [app, flags] = Add("simulate", "Run scenario files", Simulate);
  app.add_option("files", flags.files, "The scenario files")->required();
  app.add_option("--server", flags.server.address,
                 "Use the live shard at HOST:PORT, which pauses and sets its clock");
  AddJson(app, flags.json);
  AddCredentials(app, flags.server);
}

void CommandLine::AddReload() {
  const auto [app, flags] = AddClient("reload", "Have a shard read its world again", Reload);
  app.add_flag("--dry-run", flags.dry_run, "Change nothing, and say who would move");
  AddRequestId(app);
}

void CommandLine::AddClock() {
  const auto [app, flags] = AddClient("clock", "Show or change the clock", ShowOrSetClock);
  AddRequestId(app);
  app.require_subcommand(0, 1)->fallthrough();
  app.add_subcommand("set", "Set the time")
      ->add_option("time", flags.time, "Such as 18:40 or d3 6:40 PM; today if it names no day")
      ->required();
  const auto read_hour = [&hour = flags.hour](const std::vector<std::string>& words) {
    hour = ReadHour(absl::StrJoin(words, " "));
  };
  app.add_subcommand("hour", "Go to the next time that an hour comes round")
      ->add_option_function<std::vector<std::string>>("hour", read_hour, "Such as 18.5 or 6:30 PM")
      ->required();
  app.add_subcommand("rate", "Set the rate")
      ->add_option("rate", flags.rate, "Game seconds a real second")
      ->required();
  std::optional<bool>& paused = flags.paused;
  app.add_subcommand("pause", "Stop the clock")->callback([&paused] { paused = true; });
  app.add_subcommand("resume", "Start it again")->callback([&paused] { paused = false; });
}

void CommandLine::AddNpcs() {
  const auto [list, filter] = AddClient("npcs", "List the NPCs", ListNpcs);
  list.add_option("--state", filter.state, "Only those at_place, walking, hurrying or talking");
  list.add_option("--driver", filter.driver, "Only those driven by timetable, order, raid or game");
  list.add_option("--place", filter.place, "Only those who last stood at this marker");
  list.add_flag("--away", filter.away, "Only those who have left the world");

  const auto [show, id] = AddClient("npc", "Show one NPC", ShowNpc);
  show.add_option("id", id, "The NPC's id")->required();
}

void CommandLine::AddWatch() {
  const auto [app, flags] =
      AddClient("watch", "Follow what the NPCs do, everywhere unless told where", Watch);
  AddArea(app, flags.area);
  AddSeconds(app, flags.seconds);
}

void CommandLine::AddEvents() {
  const auto [app, flags] = AddClient("events", "Follow the log of events", WatchEvents);
  app.add_option("--kind", flags.kinds, "Only these kinds, such as arrived")->delimiter(',');
  app.add_option("--npc", flags.npcs, "Of the events of NPCs, only these NPCs'")->delimiter(',');
  app.add_option("--marker", flags.markers,
                 "Of the events of NPCs, only those at, from or to these")
      ->delimiter(',');
  CLI::Option* after = app.add_option("--after", flags.after, "Resume after this EPOCH:REVISION");
  app.add_flag("--history", flags.history, "Begin with all that the shard still has")
      ->excludes(after);
  app.add_flag("--hops", flags.hops, "Also the walks of wanderers from point to point");
  AddSeconds(app, flags.seconds);
}

void CommandLine::AddTalks() {
  const auto [talk, flags] =
      AddClient("talk", "Stop an NPC for a talk, as a player beside it", HoldTalk);
  talk.add_option("npc", flags.npc, "The NPC's id")->required();
  talk.add_option("--player", flags.player,
                  "The player's id; by default a player's token's, or cli")
      ->check(IfEmpty);
  talk.add_option("--at", flags.at, "Where the player stands, if not beside it")
      ->expected(1, 2)
      ->type_name("X,Y[,Z] [SPACE]");
  AddSeconds(talk, flags.seconds);

  const auto [list, filter] =
      AddClient("talks", "List the talks going on, or break them", ListTalks);
  list.add_option("--npc", filter.npc, "Only the talks of this NPC");
  list.add_option("--player", filter.player, "Only the talks of this player");
  Add(*list.fallthrough(), "break", "End the talks of --npc or --player",
      [this, whose = &filter] { return BreakTalks(client_, *whose); });
}

void CommandLine::AddWatchers() {
  const auto [list, filter] =
      AddClient("watchers", "List the streams that clients have open, or drop them", ListWatchers);
  list.add_option("--subject", filter.subject,
                  "Only those of this player, or other bearer of a token");
  Add(*list.fallthrough(), "drop", "End the streams of --subject, or one by its id",
      [this, whose = &filter] { return DropWatchers(client_, *whose); })
      .add_option("id", filter.id, "As it is listed")
      ->check(Within(1, 1e18));
}

void CommandLine::AddBackup() {
  const auto [backup, file] = AddClient("backup", "Copy a running shard's database", Backup);
  backup.add_option("file", file, "Where to put it, or - for the standard output")->required();

  const auto [app, flags] =
      Add("restore", "Put a backup in the place of a stopped shard's database", Restore);
  app.add_option("backup", flags.backup, "The backup's file")->required();
  app.add_option("--db", flags.db, "The database; what is there is kept beside it")
      ->envname("BELFRY_DB")
      ->capture_default_str();
}

}  // namespace belfry::cli
