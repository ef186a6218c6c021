#pragma once

#include <belfry/client.h>

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "chaos/recorder.h"
#include "support/seeded_random.h"

namespace belfry::chaos {

// A director that makes changes, and tries each under one request id until it is answered. It
// cancels and removes only what it made itself, so that none of its requests should be refused.
class DirectorClient {
 public:
  // Waits for the end of a try, and notes it in the change.
  using Try = std::function<void(Change&)>;

  DirectorClient(std::string name, const std::string& address, std::chrono::milliseconds timeout,
                 test::SeededRandom rng, Recorder& recorder);

  // Makes one random change.
  void Act();

  // A new request. A cancel needs an order that has been finished, and a removal a spawn.
  Change Draft(Change::Kind kind);

  // Begins a try, and does not wait for it.
  Try Send(const Change& change);

  // Tries until it is answered, or a minute has passed, and records it.
  void Finish(Change change);

 private:
  Change::Kind Choose();

  std::string name_;
  std::unique_ptr<Client> client_;
  test::SeededRandom rng_;
  Recorder& recorder_;
  int requests_ = 0;
  std::deque<std::string> orders_;
  std::deque<std::string> spawned_;
};

}  // namespace belfry::chaos
