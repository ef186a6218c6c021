#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "belfry/client.h"
#include "cli/scenario/target_shard.h"

namespace belfry::cli::scenario {

// The talk and control leases that a scenario has taken. Its methods throw StepError.
class HeldLeases {
 public:
  explicit HeldLeases(TargetShard& target) : target_(target) {}

  void BeginTalk(const TalkRequest& request);
  void EndTalk(const std::string& npc, const std::string& player);

  void TakeControl(const ControlRequest& request);
  void Move(const std::string& npc, const Point& position, std::optional<int32_t> facing_deg);
  void Release(const std::string& npc);

  // kActive, or the reason why the latest such lease ended.
  std::string TalkStatus(const std::string& npc, const std::string& player);
  std::string ControlStatus(const std::string& npc);

  // Ends every lease, and waits for the shard to confirm.
  void EndAll();

  // Drops the leases without waiting, after a restart has ended them.
  void Forget();

 private:
  template <typename Lease>
  struct Held {
    std::unique_ptr<Lease> lease;
    bool released = false;
  };

  Held<Talk>& TalkOf(const std::string& npc, const std::string& player, bool include_released);
  Held<Control>& ControlOf(const std::string& npc, bool include_released);

  TargetShard& target_;
  std::map<std::pair<std::string, std::string>, Held<Talk>> talks_;  // By NPC and player.
  std::map<std::string, Held<Control>> controls_;
};

}  // namespace belfry::cli::scenario
