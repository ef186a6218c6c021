#include <absl/strings/str_format.h>

#include <iostream>

#include "cli/commands.h"
#include "cli/directions.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/signals.h"
#include "cli/words.h"

namespace belfry::cli {
namespace {

std::string Happening(const Npc& before, const Npc& npc) {
  const bool was_talking = before.state == State::kTalking;
  if (npc.state == State::kTalking) return (was_talking ? "is " : "stops, ") + InWords(npc);
  if (was_talking) return "ends the talk, " + InWords(npc);
  if (npc.driver == Driver::kGame)
    return "is " + InWords(npc) + ", at " + InWords(npc.last_position);
  const bool new_driver = before.driver != npc.driver || before.driver_id != npc.driver_id;
  const bool was_on_its_way = !before.walk.empty() && !new_driver;
  if (npc.walk.empty()) return (was_on_its_way ? "arrives " : "is now ") + InWords(npc);
  if (!was_on_its_way) return "sets off, " + InWords(npc);
  return (before.walk.back() == npc.walk.back() ? "is " : "arrives and goes on, ") + InWords(npc);
}

// Prints one line for each thing that happens in a view.
class Narrator {
 public:
  Narrator(const View& view, bool json) : view_(view), json_(json) {}

  bool has_begun() const { return begun_; }

  void Tell(const Changes& changes) {
    const bool stayed_live = live_ && view_.live();
    if (view_.live() != live_) {
      live_ = view_.live();
      const std::string in_view = Count(view_.npcs().size(), "NPC") + " in view";
      Say(live_ ? "synced" : "lost", live_ ? in_view : "lost the shard; reconnecting");
    }
    const Clock& clock = view_.clock();
    const bool new_pace = begun_ && (clock.paused != clock_.paused || clock.rate != clock_.rate);
    if (changes.jumped) Say("jumped", "the clock jumps");
    if (new_pace) Say("clock", "the clock is at " + InWords(clock));
    if (changes.map_changed && stayed_live) Say("map_changed", "the map has changed");
    clock_ = clock;

    for (const Npc& npc : changes.entered) {
      Say("entered", npc, (begun_ ? "comes into view, " : "is ") + InWords(npc));
    }
    for (const auto& [before, npc] : changes.changed) {
      Say("changed", npc, changes.jumped ? "is " + InWords(npc) : Happening(before, npc));
    }
    for (const Npc& npc : changes.left) Say("left", npc, "goes out of view");
    begun_ |= live_;
  }

 private:
  void Say(const char* event, const std::string& words) const {
    if (json_) return PrintJson(Object({{"event", event}, {"clock", ToJson(view_.clock())}}));
    std::cout << ToTheSecond(view_.now()) << "  " << words << "\n" << std::flush;
  }

  void Say(const char* event, const Npc& npc, const std::string& words) const {
    if (!json_) return Say(event, absl::StrFormat("%-18s %s", npc.name, words));
    PrintJson(Object({{"event", event}, {"time_ms", ToJson(view_.now())}, {"npc", ToJson(npc)}}));
  }

  const View& view_;
  bool json_;
  bool live_ = false;
  bool begun_ = false;
  Clock clock_;
};

}  // namespace

Exit Watch(const ClientFlags& client, const WatchFlags& flags) {
  Phrase phrase(flags.area);
  const Area area = TakeArea(phrase);
  StopRequest stop;
  const std::unique_ptr<Client> shard = Connect(client.server);
  // A view would wait for ever for a shard, or for a misspelt NPC.
  const Result<Clock> clock = stop.Await(shard->GetClock());
  if (!clock.ok()) return Fail(client, clock.error());
  const auto* named = std::get_if<NamedNpcs>(&area);
  for (const std::string& id : named != nullptr ? Words(named->ids) : Words()) {
    const Result<NpcReport> report = stop.Await(shard->GetNpc(id));
    if (!report.ok()) return Fail(client, report.error());
  }

  const std::unique_ptr<View> view = shard->Watch(area);
  Narrator narrator(*view, client.json);
  while (std::cout && !stop.WaitFor(kFrame)) {
    const bool had_begun = narrator.has_begun();
    narrator.Tell(view->Poll());
    if (!had_begun && narrator.has_begun()) stop.ComeAfter(flags.seconds);
    const std::optional<Error>& error = view->error();
    if (error && error->code != ErrorCode::kUnavailable) return Fail(client, *error);
  }
  return Exit::kOk;
}

}  // namespace belfry::cli
