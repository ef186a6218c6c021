#pragma once

#include <optional>
#include <string>

#include "chaos/line.h"
#include "chaos/recorder.h"
#include "support/dice.h"

namespace belfry::chaos {

// A client that contends for one NPC, and has the bad habits that a lock must stand: it repeats
// requests that were answered, walks away without a word, and ends talks that are long over.
class Player {
 public:
  Player(std::string name, std::string npc, const std::string& address, test::Dice dice,
         Recorder& recorder);

  // Asks for a talk, and sees it through if it is given one.
  void Act();

 private:
  // Tries until it is answered, or a minute has passed. Returns the last try.
  TalkCall Call(TalkCall::Verb verb, const TalkCall& talk);

  std::string name_;
  std::string npc_;
  Line line_;
  test::Dice dice_;
  Recorder& recorder_;
  int requests_ = 0;
  int talks_ = 0;
  std::optional<TalkCall> last_talk_;
};

}  // namespace belfry::chaos
