// The director commands, which make the calls that a game's own servers would.

#include "cli/options/command_line.h"
#include "cli/parse/duration.h"

namespace belfry::cli {
namespace {

constexpr const char* kOrderHelp =
    R"(A plan is a MODE and its MARKER, the stops of a patrol, or the NPC to follow.
Fallbacks come after `else`. A plan may have KEY=VALUE for any-of, room, offset, radius,
facing, wait, talk, animations, topics, animals, with, data, seasons, weekdays, days,
flags, not-flags and chance.

  belfry order give my:ann,my:bo sit tavern else visit square radius=3000 --for 2h
  belfry order give my:guard patrol gate square mill wait=10m --until "d2 06:00"
  belfry order give my:dog wander pen radius=6m wait=1m,3m
  belfry order give my:ida follow my:hal offset=-1m,0 else visit any-of=crown,swan
)";

constexpr const char* kSpawnHelp =
    R"(With an id alone, it brings back an NPC of the content that was removed, or any
that was removed for a time.

  belfry spawn my:pedlar variant my:indoors flags=rain --routine my:peddling --home inn
)";

}  // namespace

void CommandLine::AddFlags() {
  AddClient("flags", "List the world's flags", ListFlags);
  const auto [app, flags] = AddClient("flag", "Turn a flag, such as rain, on or off", SetFlag);
  app.add_option("name", flags.name, "The flag's name")->required();
  app.add_option("value", flags.value, "on, off, or reset to give it back to the clock")
      ->required();
  AddRequestId(app);
}

void CommandLine::AddAnimals() {
  const auto [app, flags] =
      AddClient("animals", "Show or set the animals that markers have", ShowOrSetAnimals);
  CLI::Option* marker = app.add_option("marker", flags.marker, "Without one, all are listed");
  CLI::Option* animals =
      app.add_option("animals", flags.animals, "What it is to have, such as core:goose");
  CLI::Option* none =
      app.add_flag("--none", flags.none, "Take them all away")->needs(marker)->excludes(animals);
  app.add_flag("--reset", flags.reset, "Go back to the content's")
      ->needs(marker)
      ->excludes(animals, none);
  AddRequestId(app);
}

void CommandLine::AddOrders() {
  const auto [list, npc] = AddClient("orders", "List the orders", ListOrders);
  list.add_option("--npc", npc, "Only those that name this NPC");

  CLI::App& order = AddNoun("order", "Give or cancel an order");
  AddRequestId(order);
  const auto [give, words] =
      AddVerb(order, "give", "Have NPCs follow plans in place of their timetables", GiveOrder);
  give.footer(kOrderHelp);
  give.add_option("order", words, "NPC[,NPC...] PLAN [else PLAN]...")->required();
  AddKey(give, words, "id", "ID", "It replaces any order with this id");
  AddKey(give, words, "start", "TIME", "When they should be there; without it they set off now");
  AddKey(give, words, "until", "TIME", "When it ends; without this or --for, when it is cancelled");
  AddKey(give, words, "for", "DURATION", "How long it lasts in game time, such as 1h30m");
  AddKey(give, words, "priority", "N", "The highest holds, then the newest; 0 by default");
  give.add_flag_callback(
      "--hurry", [all = &words] { all->emplace_back("hurry=on"); }, "Hurry there");

  const auto [cancel, id] = AddVerb(order, "cancel", "End an order", CancelOrder);
  cancel.add_option("id", id, "The order's id")->required();
}

void CommandLine::AddRaids() {
  AddClient("raids", "List the raids", ListRaids);

  CLI::App& raid = AddNoun("raid", "Start or end a raid");
  AddRequestId(raid);
  const auto [start, words] =
      AddVerb(raid, "start", "Raid an area, or everywhere unless told where", StartRaid);
  AddArea(start, words);
  AddKey(start, words, "until", "TIME", "When it ends; this or --for is required");
  AddKey(start, words, "for", "DURATION", "How long it lasts in game time, such as 1h30m");
  AddKey(start, words, "rally", "MARKER", "Where defenders go; without it, home like the rest");
  AddKey(start, words, "offset", "X,Y[,Z]",
         "From the rally's marker, in millimetres or such as 2m,0");
  AddKey(start, words, "radius", "LENGTH", "How far the defenders spread, such as 4000 or 4m");
  AddKey(start, words, "facing", "DEGREES", "Which way they look");
  AddKey(start, words, "id", "ID", "It replaces any raid with this id");

  const auto [end, id] = AddVerb(raid, "end", "Call a raid off", EndRaid);
  end.add_option("id", id, "The raid's id")->required();
}

void CommandLine::AddControl() {
  const auto [list, only] =
      AddClient("controls", "List the NPCs that the game holds", ListControls);
  list.add_option("--npc", only, "Only this NPC");

  CLI::App& control = AddNoun("control", "Take an NPC as the game would, or release one");
  const auto [take, flags] = AddVerb(control, "take", "Hold an NPC, and move it", HoldControl);
  take.add_option("npc", flags.npc, "The NPC's id")->required();
  take.add_option("--to", flags.pose,
                  "Put it at X,Y[,Z] [SPACE] [facing=DEGREES], in mm or such as 2m,7m");
  take.add_flag("--stdin", flags.from_stdin,
                "Read such positions, one a line, and let go after the last");
  take.add_flag("--allow-talks", flags.allow_talks, "Let players talk to it");
  take.add_option("--lease-seconds", flags.lease_seconds, "How long it stands if this is killed")
      ->capture_default_str()
      ->type_name("DURATION")
      ->transform(ToPlainSeconds)
      ->check(Within(0.1, 3600));
  AddSeconds(take, flags.seconds);

  const auto [release, npc] =
      AddVerb(control, "release", "Let an NPC go, whoever holds it", ReleaseControl);
  release.add_option("npc", npc, "The NPC's id")->required();
}

void CommandLine::AddSpawning() {
  const auto [spawn, words] = AddClient("spawn", "Add an NPC", Spawn);
  spawn.footer(kSpawnHelp);
  spawn.add_option("npc", words, "ID [variant ROUTINE KEY=VALUE...]...")->required();
  AddKey(spawn, words, "routine", "ID", "Its routine");
  AddKey(spawn, words, "name", "TEXT", "What players call it");
  AddKey(spawn, words, "home", "MARKER", "Its home, if not the routine's");
  AddKey(spawn, words, "travel", "DURATION", "Its walking time between markers, such as 15m");
  AddKey(spawn, words, "speed", "LENGTH", "Or how far it walks in a game minute, such as 80m");
  AddKey(spawn, words, "max-talkers", "N", "How many players it talks to at once");
  AddKey(spawn, words, "max-talk", "DURATION", "How long a talk may last in real time");
  AddKey(spawn, words, "trust", "N", "How far it trusts a new player, from 0 to 100");
  AddKey(spawn, words, "fear", "N", "How much it fears one");
  AddKey(spawn, words, "intimacy", "N", "How close it is to one");
  AddKey(spawn, words, "data", "JSON", "The game's own");
  AddRequestId(spawn);

  const auto [remove, ids] =
      AddClient("remove", "Remove NPCs, for a time or until they are spawned again", Remove);
  remove.add_option("npcs", ids, "Their ids")->required();
  AddKey(remove, ids, "until", "TIME", "When they come back by themselves");
  AddKey(remove, ids, "for", "DURATION", "Or after how long in game time, such as 8h");
  AddRequestId(remove);
}

}  // namespace belfry::cli
