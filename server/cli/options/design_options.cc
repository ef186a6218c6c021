// The commands for content designers.

#include "cli/options/command_line.h"

namespace belfry::cli {
namespace {

void AddWhatIfFlags(CLI::App& app, std::vector<std::string>& flags, const char* help) {
  app.add_option("--flag", flags, help)
      ->type_name("NAME=on|off")
      ->allow_extra_args(false)
      ->delimiter(',');
}

}  // namespace

void CommandLine::AddInit() {
  const auto [app, folder] = Add("init", "Start a world from a small example", Init);
  app.add_option("folder", folder, "A new or empty folder")->required();
  Add(app_, "schema", "Print the JSON Schema of content files", PrintSchema);
}

void CommandLine::AddCheck() {
  const auto [app, flags] = Add("check", "Check a world's content, on every kind of day", Check);
  app.add_option("world", flags.world, "The world's folder")->required();
  app.add_flag("--strict", flags.strict, "Fail on a warning");
  app.add_flag("--zones", flags.zones, "Also check that it can be split among shards by its zones");
  app.add_option("--ignore", flags.ignored, "Leave out the warnings with this code, such as unused")
      ->type_name("CODE")
      ->allow_extra_args(false)
      ->delimiter(',');
  AddJson(app, flags.json);
}

void CommandLine::AddBake() {
  const auto [app, flags] = Add("bake", "Find the walkable ground of a world's meshes", Bake);
  app.add_option("world", flags.world, "The world's folder")->required();
  app.add_flag("--force", flags.force, "Also bake those that are up to date");
  AddJson(app, flags.json);
}

void CommandLine::AddExplain() {
  const auto [app, id] = AddClient("explain", "Say why an NPC is where it is", Explain);
  app.add_option("npc", id, "The NPC's id")->required();
}

void CommandLine::AddForecast() {
  const auto [app, flags] =
      AddClient("forecast", "Say where NPCs will be if nobody interferes", ShowForecast);
  const auto add_time = [&command = app](const char* name, std::optional<std::string>& text,
                                         const char* help) {
    return command.add_option(name, text, help)->type_name("TIME");
  };
  app.add_option("npcs", flags.npcs, "Their ids; for an admin, everyone if there are none");
  CLI::Option* marker = app.add_option("--marker", flags.marker, "Only stays at this marker");
  app.add_flag("--next", flags.next, "When each can next be met there, and who else will be there")
      ->needs(marker);
  CLI::Option* from = add_time("--from", flags.from, "Its start; the present if not given");
  CLI::Option* until = add_time("--until", flags.until, "Its end; a day later if not given");
  add_time("--at", flags.at, "One moment, such as 18:40 or d3 6:40 PM")->excludes(from, until);
  app.add_flag("--jump", flags.jump, "As if the clock jumped to its start");
  AddWhatIfFlags(app, flags.flags, "For an admin: as if a flag were set now, such as rain=on");
}

void CommandLine::AddRoute() {
  const auto [app, flags] =
      AddClient("route", "Print the route between two markers or points", ShowRoute);
  app.add_option("ends", flags.words,
                 "The world's folder, or none for a running shard; then two markers or X,Y[,Z]")
      ->type_name("[WORLD] FROM TO");
  app.add_option("--space", flags.space, "The space of the points")->type_name("NAME");
  app.add_option("--from-space", flags.from_space, "That of FROM alone")->type_name("NAME");
  app.add_option("--to-space", flags.to_space, "That of TO alone")->type_name("NAME");
  app.add_option("--npc", flags.npc, "Also say how long this NPC would take")->type_name("ID");
  app.add_option("--at", flags.at, "Use the ways that are open then, such as d3 18:40")
      ->type_name("TIME");
  AddWhatIfFlags(app, flags.flags, "As if a flag were set, such as flood=on");
}

}  // namespace belfry::cli
