#include <absl/strings/str_format.h>

#include <iostream>

#include "app/signals.h"
#include "cli/client/await.h"
#include "cli/client/remote.h"
#include "cli/commands/play/play_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/directions.h"

namespace belfry::cli {
namespace {

std::string ChangeToText(const Npc& before, const Npc& npc) {
  const bool was_talking = before.state == State::kTalking;
  if (npc.state == State::kTalking) return (was_talking ? "is " : "stops, ") + ToText(npc);
  if (was_talking) return "ends the talk, " + ToText(npc);
  if (npc.driver == Driver::kGame) return "is " + ToText(npc) + ", at " + ToText(npc.last_position);
  const bool new_driver = before.driver != npc.driver || before.driver_id != npc.driver_id;
  const bool was_on_its_way = !before.walk.empty() && !new_driver;
  if (npc.walk.empty()) return (was_on_its_way ? "arrives " : "is now ") + ToText(npc);
  if (!was_on_its_way) return "sets off, " + ToText(npc);
  return (before.walk.back() == npc.walk.back() ? "is " : "arrives and goes on, ") + ToText(npc);
}

// Prints one line for each thing that happens in a view.
class ChangePrinter {
 public:
  ChangePrinter(const View& view, bool json) : view_(view), json_(json) {}

  bool has_begun() const { return begun_; }

  void Print(const Changes& changes) {
    const bool stayed_live = live_ && view_.live();
    if (view_.live() != live_) {
      live_ = view_.live();
      const std::string in_view = Count(view_.npcs().size(), "NPC") + " in view";
      PrintLine(live_ ? "synced" : "lost", live_ ? in_view : "lost the shard; reconnecting");
    }
    const Clock& clock = view_.clock();
    const bool new_pace = begun_ && (clock.paused != clock_.paused || clock.rate != clock_.rate);
    if (changes.jumped) PrintLine("jumped", "the clock jumps");
    if (new_pace) PrintLine("clock", "the clock is at " + ToText(clock));
    if (changes.map_changed && stayed_live) PrintLine("map_changed", "the map has changed");
    if (changes.ways_changed && !changes.map_changed)
      PrintLine("ways_changed", "a way has opened or closed");
    clock_ = clock;
    for (const Flag& flag : changes.flags) PrintFlag(flag);

    for (const Npc& npc : changes.entered) {
      PrintLine("entered", npc, (begun_ ? "comes into view, " : "is ") + ToText(npc));
    }
    for (const auto& [before, npc] : changes.changed) {
      PrintLine("changed", npc, changes.jumped ? "is " + ToText(npc) : ChangeToText(before, npc));
    }
    for (const Npc& npc : changes.left) PrintLine("left", npc, "goes out of view");
    begun_ |= live_;
  }

 private:
  void PrintLine(const char* event, const std::string& words) const {
    if (json_) return PrintJson(Object({{"event", event}, {"clock", ToJson(view_.clock())}}));
    std::cout << FormatWithSeconds(view_.now()) << "  " << words << "\n" << std::flush;
  }

  void PrintLine(const char* event, const Npc& npc, const std::string& words) const {
    if (!json_) return PrintLine(event, absl::StrFormat("%-18s %s", npc.name, words));
    PrintJson(Object({{"event", event}, {"time_ms", ToJson(view_.now())}, {"npc", ToJson(npc)}}));
  }

  void PrintFlag(const Flag& flag) const {
    const char* event = flag.on ? "flag_on" : "flag_off";
    if (json_) {
      return PrintJson(
          Object({{"event", event}, {"time_ms", ToJson(view_.now())}, {"flag", flag.name}}));
    }
    PrintLine(event, "the flag " + flag.name + (begun_ ? " goes " : " is ") + OnOrOff(flag.on));
  }

  const View& view_;
  bool json_;
  bool live_ = false;
  bool begun_ = false;
  Clock clock_;
};

}  // namespace

Exit Watch(const ClientFlags& client, const WatchFlags& flags) {
  WordList args(flags.area);
  const Area area = TakeArea(args);
  app::StopRequest stop;
  const std::unique_ptr<Client> shard = Connect(client.server);
  // Check these first: a view would wait for ever for an unreachable shard or a misspelt NPC.
  const Result<Clock> clock = Await(stop, shard->GetClock());
  if (!clock.ok()) return Fail(client, clock.error());
  const auto* named = std::get_if<NamedNpcs>(&area);
  for (const std::string& id : named != nullptr ? Words(named->ids) : Words()) {
    const Result<NpcReport> report = Await(stop, shard->GetNpc(id));
    if (!report.ok()) return Fail(client, report.error());
  }

  const std::unique_ptr<View> view = shard->Watch(area);
  ChangePrinter printer(*view, client.json);
  while (std::cout && !stop.WaitFor(kPollPeriod)) {
    const bool had_begun = printer.has_begun();
    printer.Print(view->Poll());
    if (!had_begun && printer.has_begun()) stop.SetTimeLimit(flags.seconds);
    const std::optional<Error>& error = view->error();
    if (error && error->code != ErrorCode::kUnavailable) return Fail(client, *error);
  }
  return Exit::kOk;
}

}  // namespace belfry::cli
