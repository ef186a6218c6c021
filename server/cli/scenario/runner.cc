#include "cli/scenario/runner.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "cli/scenario/halt.h"
#include "cli/scenario/holdings.h"
#include "cli/scenario/stage.h"
#include "cli/words.h"
#include "wire.h"

namespace belfry::cli::scenario {
namespace {

using content::FormatTime;

// Why a step needs a shard of the scenario's own, or null.
const char* WhyNotLive(const Action& action) {
  if (std::holds_alternative<Restart>(action)) return "a live shard cannot be restarted";
  const auto* reload = std::get_if<Reload>(&action);
  return reload != nullptr && reload->folder ? "a live shard keeps to its own folder" : nullptr;
}

class Runner {
 public:
  Runner(const Script& script, std::optional<Reach> server)
      : script_(script), stage_(std::move(server), outcome_.errors) {}

  Outcome Run() && {
    try {
      if (stage_.is_live()) RequireLiveSteps();
      for (const scenario::Step& step : script_.steps) {
        line_ = step.line;
        step.refusal.empty() ? Take(step.action) : ExpectRefusal(step);
      }
    } catch (const Halt& halt) {
      Report(halt.status, halt.what());
    }
    holdings_.EndAll();
    return std::move(outcome_);
  }

 private:
  // Before any step, so that a live shard is not left half-way through.
  void RequireLiveSteps() {
    for (const scenario::Step& step : script_.steps) {
      line_ = step.line;
      if (const char* why = WhyNotLive(step.action)) {
        throw Halt(Exit::kBadInput, std::string(why) + "; run this without --server");
      }
    }
  }

  void Take(const Action& action) {
    std::visit([this](const auto& step) { Do(step); }, action);
  }

  void ExpectRefusal(const scenario::Step& step) {
    ++outcome_.expectations;
    try {
      Take(step.action);
      Mismatch("the refusal", step.refusal, "");
    } catch (const Halt& halt) {
      if (halt.reason == step.refusal) return;
      if (halt.reason.empty() || halt.status == Exit::kBadInput) throw;
      Mismatch("the refusal", step.refusal, halt.reason + " (" + halt.what() + ")");
    }
  }

  void Do(const UseWorld& step) { stage_.UseWorld(step.folder); }

  void Do(const Start& step) {
    holdings_.EndAll();
    stage_.Start(step.time.On(GameTime()));
  }

  // The leases are dropped only afterwards, so that the shard stops with them still going on.
  void Do(const Restart& step) {
    stage_.Restart(step.folder);
    holdings_.Forget();
  }

  void Do(const Reload& step) { stage_.Reload(step.folder); }

  void Do(const RunTo& step) {
    GameTime now = Now();
    const GameTime until = step.time.On(now);
    if (until < now) {
      throw Halt(Exit::kBadInput, "cannot run back from " + FormatTime(now) + " to " +
                                      FormatTime(until) + "; name the day, or use set");
    }
    while (now < until) {
      now = std::min(until, now + content::kDay);
      Must(director().SetClock({.time = now, .step = belfry::Step::kRun}));
    }
  }

  void Do(const SetTime& step) { Must(director().SetClock({.time = step.time.On(Now())})); }
  void Do(const SetHour& step) { Must(director().SetClock({.time = Hour{step.hour}})); }

  void Do(const PlacePlayer& step) { players_[step.player] = step.position; }

  void Do(const BeginTalk& step) {
    const Npc npc = stage_.GetNpc(step.npc);
    const auto placed = players_.find(step.player);
    holdings_.BeginTalk({step.npc, step.player,
                         placed != players_.end()
                             ? placed->second
                             : Must(Beside(stage_.shard(), npc, step.player))});
  }

  void Do(const EndTalk& step) { holdings_.EndTalk(step.npc, step.player); }

  void Do(const Flag& flag) { Must(director().SetFlags({flag})); }
  void Do(const SetAnimals& step) { Must(director().SetAnimals(step.marker, step.animals)); }
  void Do(const ResetAnimals& step) { Must(director().ResetAnimals(step.marker)); }

  void Do(const GiveOrder& step) {
    const Order order = step.order(Now());
    for (const std::string& npc : order.npc_ids) stage_.GetNpc(npc);
    last_order_ = Must(director().GiveOrder(order)).id;
  }

  void Do(const CancelOrder& step) {
    Must(director().CancelOrder(NamedOrLast("order", step.id, last_order_)));
  }

  void Do(const StartRaid& step) {
    const Raid raid = step.raid(Now());
    if (const auto* named = std::get_if<NamedNpcs>(&raid.area)) {
      for (const std::string& npc : named->ids) stage_.FindNpc(npc);
    }
    last_raid_ = Must(director().StartRaid(raid)).id;
  }

  void Do(const EndRaid& step) {
    Must(director().EndRaid(NamedOrLast("raid", step.id, last_raid_)));
  }

  void Do(const ControlRequest& request) { holdings_.TakeControl(request); }

  void Do(const Move& step) { holdings_.Move(step.npc, step.to.position, step.to.facing_deg); }

  void Do(const Release& step) { holdings_.Release(step.npc); }

  void Do(const Newcomer& npc) {
    Must(director().SpawnNpcs({npc}));
    stage_.Remember(npc.id);
  }

  void Do(const Remove& step) {
    for (const std::string& npc : step.npcs) stage_.Remember(stage_.GetNpc(npc).id);
    Must(director().RemoveNpcs(step.npcs));
  }

  void Do(const Interaction& interaction) {
    stage_.GetNpc(interaction.npc_id);
    Must(director().ReportInteraction(interaction));
  }

  void Do(const Expect& step) {
    for (const Fact& fact : step.facts) RequireNames(fact);
    const std::optional<NpcReport> report = stage_.FindNpc(step.npc);
    ++outcome_.expectations;
    if (!report) return Mismatch(step.npc, "present", "absent");
    for (const Fact& fact : step.facts) {
      if (fact.HoldsOf(*report)) continue;
      Mismatch(step.npc + " " + fact.key->name, fact.value, fact.key->find(*report));
    }
  }

  void Do(const ExpectAbsent& step) {
    const bool present = stage_.FindNpc(step.npc, /*may_be_unknown=*/true).has_value();
    Compare(step.npc, "absent", present ? "present" : "absent");
  }

  void Do(const ExpectTalk& step) {
    Compare("the talk of " + step.player + " with " + step.npc, step.fate,
            holdings_.FateOfTalk(step.npc, step.player));
  }

  void Do(const ExpectControl& step) {
    Compare("the control of " + step.npc, step.fate, holdings_.FateOfControl(step.npc));
  }

  void Do(const ExpectScene& step) {
    const auto placed = players_.find(step.player);
    if (placed == players_.end()) {
      throw Halt(Exit::kBadInput,
                 "say where that player stands first: player " + step.player + " X,Y[,Z] [SPACE]");
    }
    stage_.RequireSpace(placed->second.space);
    for (const std::string& npc : step.npcs) stage_.FindNpc(npc);
    const Scene scene = Must(stage_.shard().GetScene({step.player, placed->second}));
    std::vector<std::string> found;
    found.reserve(scene.members.size());
    for (const Scene::Member& member : scene.members) found.push_back(member.npc.id);
    if (scene.omitted_count > 0) found.push_back(std::to_string(scene.omitted_count) + " more");
    const std::set<std::string> wanted(step.npcs.begin(), step.npcs.end());
    Compare("the scene of " + step.player, absl::StrJoin(wanted, ", "), InWords(found));
  }

  void Do(const ExpectRelationship& step) {
    stage_.GetNpc(step.npc);
    const Relationship relationship = Must(stage_.shard().GetRelationship(step.npc, step.player));
    ++outcome_.expectations;
    for (const auto& [key, wanted] : step.facts) {
      const std::string found = key->find(relationship);
      if (found != wanted)
        Mismatch(step.npc + " " + key->name + " toward " + step.player, wanted, found);
    }
  }

  void Do(const ExpectTime& step) {
    const GameTime now = Now();
    Compare("the time", FormatTime(step.time.On(now)), FormatTime(now));
  }

  void Do(const Look& step) {
    const std::string time = FormatTime(Now());
    const auto look = [&](const Npc& npc) {
      outcome_.looks.push_back(time + "  " + npc.id + " is " + InWords(npc) + ", at " +
                               InWords(npc.last_position));
    };
    if (!step.npc.empty()) return look(stage_.GetNpc(step.npc));
    const v1::ListNpcsResponse everyone = Must(stage_.admin().ListNpcs({}));
    for (const v1::Npc& npc : everyone.npcs()) look(FromWire(npc));
  }

  Director& director() { return stage_.director(); }
  GameTime Now() { return Must(stage_.shard().GetClock()).time; }

  static std::string NamedOrLast(const std::string& what, const std::string& id,
                                 const std::string& last) {
    if (id.empty() && last.empty()) throw Halt(Exit::kBadInput, "there has been no " + what);
    return id.empty() ? last : id;
  }

  void RequireNames(const Fact& fact) {
    if (fact.value.empty()) return;
    if (fact.key->names == Fact::Names::kMarker) stage_.RequireMarker(fact.value);
    if (fact.key->names == Fact::Names::kSpace) stage_.RequireSpace(fact.value);
    if (fact.key->names == Fact::Names::kRoom) stage_.RequireRoom(fact.value);
    if (fact.key->names == Fact::Names::kNpcs) {
      for (const std::string& npc : ReadList(fact.value)) stage_.FindNpc(npc);
    }
  }

  void Compare(const std::string& what, const std::string& wanted, const std::string& found) {
    ++outcome_.expectations;
    if (wanted != found) Mismatch(what, wanted, found);
  }

  void Mismatch(const std::string& what, const std::string& wanted, const std::string& found) {
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    Report(Exit::kFailed, "at " + FormatTime(Now()) + ", " + what + ": expected " + shown(wanted) +
                              ", found " + shown(found));
  }

  void Report(Exit status, const std::string& message) {
    outcome_.status = std::max(outcome_.status, status);
    outcome_.errors.push_back({script_.file, line_, 0, message});
  }

  const Script& script_;
  Outcome outcome_;
  int line_ = 0;

  Stage stage_;
  Holdings holdings_{stage_};
  std::map<std::string, Point> players_;
  std::string last_order_;
  std::string last_raid_;
};

}  // namespace

Outcome Run(const Script& script, const std::optional<Reach>& server) {
  if (!script.errors.empty()) return {.status = Exit::kBadInput, .errors = script.errors};
  return Runner(script, server).Run();
}

}  // namespace belfry::cli::scenario
