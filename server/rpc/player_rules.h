#pragma once

#include <absl/status/status.h>

#include <string>

#include "rpc/player_limits.h"
#include "rpc/streams.h"
#include "shard/talk_desk.h"

namespace belfry::rpc {

// Holds a player to what is their own, and to their limits. It goes by the names and types of a
// request's fields, so a new method is bound by it without a line being added here.
class PlayerRules {
 public:
  PlayerRules(const std::string& player, const PlayerLimits& limits, const Streams& streams,
              const shard::TalkDesk& talks)
      : player_(player), limits_(limits), streams_(streams), talks_(talks) {}

  // `path` is that of the message within its request, such as "viewpoint.".
  absl::Status Check(const google::protobuf::Message& message, const std::string& path = "") const;

 private:
  absl::Status CheckText(const std::string& name, const std::string& text,
                         const std::string& field) const;
  absl::Status CheckArea(const v1::Area& area, const std::string& path) const;

  const std::string& player_;
  const PlayerLimits& limits_;
  const Streams& streams_;
  const shard::TalkDesk& talks_;
};

}  // namespace belfry::rpc
