#include "unit/sim/support/model_comparison.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <exception>
#include <stdexcept>
#include <string>

#include "unit/sim/support/simulation_oracle.h"

namespace belfry::sim {
namespace {

using base::ToMillis;
using reference::ReferenceTown;

// What is compared of an NPC. It is all defaults for one that is removed.
struct ModelLook {
  std::string_view state;
  MarkerIndex place = 0;
  std::optional<MarkerIndex> to;
  Mode mode = Mode::kHome;
  Point position;
  std::optional<SeatIndex> seat;
  int64_t until = 0;
  std::string_view leader;
  TalkPolicy talk = TalkPolicy::kHold;
  bool away = false;

  bool operator==(const ModelLook&) const = default;
};

std::string ToString(const ModelLook& look) {
  const Point& at = look.position;
  const auto number = [](std::optional<uint32_t> n) { return n ? std::to_string(*n) : "none"; };
  return absl::StrFormat(
      "%s, place %d, to %s, %s, %s, seat %s, until %d, leader '%s', talk %s, away %d", look.state,
      look.place, number(look.to), content::kModeNames[static_cast<int>(look.mode)],
      absl::StrFormat("[%d, %d, %d]", at.x, at.y, at.z), number(look.seat), look.until, look.leader,
      content::kTalkPolicyNames[static_cast<int>(look.talk)], look.away);
}

ModelLook LookAt(const World& world, const reference::Npc& npc) {
  if (!npc.present()) return {};
  ModelLook look{.state = NameOf(npc.state()),
                 .place = npc.body.place.marker,
                 .mode = npc.act->mode,
                 .position = npc.body.position,
                 .until = npc.until,
                 .talk = npc.talk_policy(),
                 .away = npc.away()};
  if (const auto to = npc.to()) look.to = to->marker;
  if (npc.seat) look.seat = npc.seat->number;
  if (npc.follower) look.leader = world.npcs[npc.follower->leader].id;
  return look;
}

ModelLook LookAt(const Simulation& simulation, std::optional<NpcIndex> index) {
  if (!index) return {};
  const Npc& npc = simulation.npc(*index);
  ModelLook look{.state = NameOf(npc.state),
                 .place = npc.place.marker,
                 .mode = npc.act->mode,
                 .position = simulation.PositionOf(*index),
                 .seat = simulation.seats().NumberOf(*index),
                 .until = ToMillis(simulation.UntilOf(*index).value_or(kNever)),
                 .talk = TalkPolicyOf(npc),
                 .away = npc.away()};
  if (npc.has_walk()) look.to = npc.goal.marker;
  if (const auto leader = simulation.LeaderOf(*index)) {
    look.leader = simulation.roster()[*leader].character().id;
  }
  return look;
}

void Apply(const Command& command, ReferenceTown& model) {
  using enum Command::Kind;
  if (command.kind == kRun) model.RunTo(ToMillis(command.time));
  if (command.kind == kSet) model.SetClock(ToMillis(command.time));
  if (command.kind == kTalk) model.BeginTalk(command.npc);
  if (command.kind == kEndTalk) model.EndTalk(command.npc);
  if (command.kind == kRestart) model.Restart();
  if (command.kind == kFlag) model.SetFlag(command.flag.flag, command.flag.on);
  if (command.kind == kRemove) model.Remove(command.npc, ToMillis(command.until));
}

// Throws if they differ.
void RequireAgreement(const Town& town, const SimulationOracle& oracle,
                      const ReferenceTown& model) {
  for (FlagIndex flag = 0; flag < model.flags().size(); ++flag) {
    reference::Require(town.simulation().context().IsOn(flag) == model.flags()[flag],
                       "the flags are the model's");
  }
  for (const reference::Npc& npc : model.npcs()) {
    const ModelLook is = LookAt(town.simulation(), oracle.IndexOf(npc.index));
    const ModelLook should_be = LookAt(town.world(), npc);
    if (is == should_be) continue;
    throw std::logic_error(absl::StrFormat("NPC %d is %s,\nand in the model %s", npc.index,
                                           ToString(is), ToString(should_be)));
  }
}

std::string LastTransitions(const Town& town) {
  const auto& log = town.activity_log();
  std::string text;
  for (size_t i = log.size() - std::min<size_t>(log.size(), 8); i < log.size(); ++i) {
    text += absl::StrFormat("\n  NPC %d: %s", log[i].first, log[i].second);
  }
  return text;
}

}  // namespace

testing::AssertionResult AgreesWithModel(const CommandSequence& sequence, Town& town,
                                         reference::Coverage& coverage) {
  const SimulationOracle oracle(town);
  ReferenceTown model(*sequence.world, oracle, ToMillis(sequence.start), coverage);
  for (const Command& command : sequence.commands) {
    if (!CanApply(command, town)) continue;
    Apply(command, town);
    try {
      Apply(command, model);
      RequireAgreement(town, oracle, model);
    } catch (const std::exception& error) {
      return testing::AssertionFailure() << error.what() << "\nafter " << Describe(command)
                                         << " (NPC " << command.npc << ")" << LastTransitions(town);
    }
  }
  return testing::AssertionSuccess();
}

CommandSequence InSlowMotion(const CommandSequence& sequence) {
  CommandSequence slow{sequence.world, sequence.start};
  GameTime now = sequence.start;
  for (const Command& command : sequence.commands) {
    const bool runs =
        command.kind == Command::Kind::kRun || command.time <= now + sequence.world->tuning.skip;
    while (runs && (now += kInstant) < command.time) {
      slow.commands.push_back({.time = now});
    }
    slow.commands.push_back(command);
    now = command.time;
  }
  return slow;
}

}  // namespace belfry::sim
