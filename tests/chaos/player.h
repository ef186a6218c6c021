#pragma once

#include <optional>
#include <string>

#include "chaos/raw_client.h"
#include "chaos/recorder.h"
#include "support/seeded_random.h"

namespace belfry::chaos {

// A client that contends for one NPC, and misbehaves in the ways that a lock must tolerate: it
// repeats requests that were answered, abandons talks, and ends talks that are long over.
class Player {
 public:
  Player(std::string name, std::string npc, const std::string& address, test::SeededRandom rng,
         Recorder& recorder);

  // Asks for a talk, and runs it to its end if it is granted.
  void Act();

 private:
  // Tries until it is answered, or a minute has passed. Returns the last try.
  TalkCall Call(TalkCall::Verb verb, const TalkCall& talk);

  std::string name_;
  std::string npc_;
  RawClient raw_client_;
  test::SeededRandom rng_;
  Recorder& recorder_;
  int requests_ = 0;
  int talks_ = 0;
  std::optional<TalkCall> last_talk_;
};

}  // namespace belfry::chaos
