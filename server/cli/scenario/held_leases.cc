#include "cli/scenario/held_leases.h"

#include "base/spelling.h"
#include "cli/scenario/script.h"
#include "cli/scenario/step_error.h"

namespace belfry::cli::scenario {

constexpr std::chrono::seconds kTimeToEnd{10};

void HeldLeases::BeginTalk(const TalkRequest& request) {
  std::unique_ptr<Talk> talk = target_.shard().BeginTalk(request);
  ValueOrThrow(talk->started());
  talks_[{request.npc_id, request.player_id}] = {std::move(talk)};
}

void HeldLeases::EndTalk(const std::string& npc, const std::string& player) {
  auto& [talk, released] = TalkOf(npc, player, /*include_released=*/false);
  released = true;
  talk->End();
  ValueOrThrow(talk->ended());
}

void HeldLeases::TakeControl(const ControlRequest& request) {
  target_.GetNpc(request.npc_id);
  std::unique_ptr<Control> control = target_.director().TakeControl(request);
  ValueOrThrow(control->started());
  controls_[request.npc_id] = {std::move(control)};
}

void HeldLeases::Move(const std::string& npc, const Point& position,
                      std::optional<int32_t> facing_deg) {
  ValueOrThrow(ControlOf(npc, /*include_released=*/false).lease->Move(position, facing_deg));
}

void HeldLeases::Release(const std::string& npc) {
  auto& [control, released] = ControlOf(npc, /*include_released=*/false);
  released = true;
  control->Release();
  ValueOrThrow(control->ended());
}

// The SDK learns that a lease has ended only at its next renewal, so these ask the shard. Ending a
// lease that has already ended changes nothing, and returns the reason at once.
std::string HeldLeases::TalkStatus(const std::string& npc, const std::string& player) {
  Talk& talk = *TalkOf(npc, player, /*include_released=*/true).lease;
  v1::ListTalksRequest request;
  request.set_player_id(player);
  const v1::ListTalksResponse active = ValueOrThrow(target_.admin().ListTalks(request));
  for (const v1::Talk& other : active.talks()) {
    if (other.npc_id() == npc && talk.active()) return kActive;
  }
  talk.End();
  return std::string(NameOf(ValueOrThrow(talk.ended())));
}

std::string HeldLeases::ControlStatus(const std::string& npc) {
  Control& control = *ControlOf(npc, /*include_released=*/true).lease;
  const std::string token = ValueOrThrow(control.started()).token;
  for (const ControlLease& lease : ValueOrThrow(target_.director().ListControls())) {
    if (lease.token == token) return kActive;
  }
  control.Release();
  return std::string(NameOf(ValueOrThrow(control.ended())));
}

void HeldLeases::EndAll() {
  for (const auto& [who, held] : talks_) {
    held.lease->End();
    held.lease->ended().WaitFor(kTimeToEnd);
  }
  for (const auto& [npc, held] : controls_) {
    held.lease->Release();
    held.lease->ended().WaitFor(kTimeToEnd);
  }
  Forget();
}

void HeldLeases::Forget() {
  talks_.clear();
  controls_.clear();
}

HeldLeases::Held<Talk>& HeldLeases::TalkOf(const std::string& npc, const std::string& player,
                                           bool include_released) {
  const auto found = talks_.find({npc, player});
  if (found != talks_.end() && (include_released || !found->second.released)) return found->second;
  target_.FindNpc(npc);
  throw StepError(Exit::kBadInput, base::Quoted(player) + " has no talk with " + npc);
}

HeldLeases::Held<Control>& HeldLeases::ControlOf(const std::string& npc, bool include_released) {
  const auto found = controls_.find(npc);
  if (found != controls_.end() && (include_released || !found->second.released))
    return found->second;
  target_.FindNpc(npc);
  throw StepError(Exit::kBadInput, "this scenario has no control of " + npc);
}

}  // namespace belfry::cli::scenario
