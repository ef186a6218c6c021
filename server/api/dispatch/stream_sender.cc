#include "api/dispatch/stream_sender.h"

#include "api/dispatch/dispatcher.h"

namespace belfry::api {

// The batch is whatever the loop has written by the time that it gets to the task posted here.
void StreamSender::Send(Task write) {
  writes_.push_back(std::move(write));
  if (writes_.size() > 1) return;
  dispatcher_.loop().Post([this] {
    post_([writes = std::exchange(writes_, {})] {
      for (const Task& each : writes) each();
    });
    dispatcher_.finished_writes().RunAll();
  });
}

}  // namespace belfry::api
