#include "cli/scenario/holdings.h"

#include "cli/scenario/halt.h"
#include "cli/scenario/script.h"
#include "content/spelling.h"

namespace belfry::cli::scenario {

constexpr std::chrono::seconds kTimeToEnd{10};

void Holdings::BeginTalk(const TalkRequest& request) {
  std::unique_ptr<Talk> talk = stage_.shard().BeginTalk(request);
  Must(talk->started());
  talks_[{request.npc_id, request.player_id}] = {std::move(talk)};
}

void Holdings::EndTalk(const std::string& npc, const std::string& player) {
  auto& [talk, let_go] = TalkOf(npc, player, /*even_let_go=*/false);
  let_go = true;
  talk->End();
  Must(talk->ended());
}

void Holdings::TakeControl(const ControlRequest& request) {
  stage_.GetNpc(request.npc_id);
  std::unique_ptr<Control> control = stage_.director().TakeControl(request);
  Must(control->started());
  controls_[request.npc_id] = {std::move(control)};
}

void Holdings::Move(const std::string& npc, const Point& position,
                    std::optional<int32_t> facing_deg) {
  Must(ControlOf(npc, /*even_let_go=*/false).lease->Move(position, facing_deg));
}

void Holdings::Release(const std::string& npc) {
  auto& [control, let_go] = ControlOf(npc, /*even_let_go=*/false);
  let_go = true;
  control->Release();
  Must(control->ended());
}

// A holder would hear of an end only with its next renewal. Ending what has ended changes nothing,
// and gives the reason at once.
std::string Holdings::FateOfTalk(const std::string& npc, const std::string& player) {
  Talk& talk = *TalkOf(npc, player, /*even_let_go=*/true).lease;
  v1::ListTalksRequest request;
  request.set_player_id(player);
  const v1::ListTalksResponse going_on = Must(stage_.admin().ListTalks(request));
  for (const v1::Talk& other : going_on.talks()) {
    if (other.npc_id() == npc && talk.active()) return kGoingOn;
  }
  talk.End();
  return std::string(NameOf(Must(talk.ended())));
}

std::string Holdings::FateOfControl(const std::string& npc) {
  Control& control = *ControlOf(npc, /*even_let_go=*/true).lease;
  const std::string token = Must(control.started()).token;
  for (const ControlLease& lease : Must(stage_.director().ListControls())) {
    if (lease.token == token) return kGoingOn;
  }
  control.Release();
  return std::string(NameOf(Must(control.ended())));
}

void Holdings::EndAll() {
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

void Holdings::Forget() {
  talks_.clear();
  controls_.clear();
}

Holdings::Held<Talk>& Holdings::TalkOf(const std::string& npc, const std::string& player,
                                       bool even_let_go) {
  const auto found = talks_.find({npc, player});
  if (found != talks_.end() && (even_let_go || !found->second.let_go)) return found->second;
  stage_.FindNpc(npc);
  throw Halt(Exit::kBadInput, content::Quoted(player) + " has no talk with " + npc);
}

Holdings::Held<Control>& Holdings::ControlOf(const std::string& npc, bool even_let_go) {
  const auto found = controls_.find(npc);
  if (found != controls_.end() && (even_let_go || !found->second.let_go)) return found->second;
  stage_.FindNpc(npc);
  throw Halt(Exit::kBadInput, "this scenario has no control of " + npc);
}

}  // namespace belfry::cli::scenario
