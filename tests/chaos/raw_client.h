#pragma once

#include <belfry/client.h>

#include <memory>
#include <vector>

#include "chaos/checks/history.h"

namespace belfry::chaos {

// A connection for the calls that the SDK does not offer one by one. Each blocks.
class RawClient {
 public:
  explicit RawClient(const ClientOptions& options);

  // Makes the call that `call` describes, from the origin, and fills in the outcome.
  void Send(TalkCall& call);

  // In order of id.
  Result<std::vector<Npc>> ListNpcs();

 private:
  std::shared_ptr<Connection> connection_;
};

}  // namespace belfry::chaos
