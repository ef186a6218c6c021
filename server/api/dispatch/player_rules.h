#pragma once

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <string>

#include "api/dispatch/player_limits.h"
#include "api/dispatch/stream_registry.h"
#include "api/handlers/talk_handler.h"
#include "belfry/v1/player_access.pb.h"

namespace belfry::api {

// Access control within a player's request: it may name only the player's own id, talks and
// watches, and an area within their limits. Each text field says which rule applies in its
// `player_access` option. It fails closed: a request with a text field that has no such option is
// refused.
class PlayerRules {
 public:
  PlayerRules(const std::string& player, const PlayerLimits& limits, const StreamRegistry& streams,
              const TalkHandler& talks)
      : player_(player), limits_(limits), streams_(streams), talks_(talks) {}

  // `path` is that of the message within its request, such as "viewpoint.".
  absl::Status Check(const google::protobuf::Message& message, const std::string& path = "") const;

 private:
  absl::Status CheckText(const google::protobuf::Message& message,
                         const google::protobuf::FieldDescriptor& field,
                         const std::string& name) const;
  absl::Status CheckOwner(v1::PlayerAccess rule, const std::string& text,
                          const std::string& name) const;
  absl::Status CheckArea(const v1::Area& area, const std::string& path) const;

  const std::string& player_;
  const PlayerLimits& limits_;
  const StreamRegistry& streams_;
  const TalkHandler& talks_;
};

}  // namespace belfry::api
