#pragma once

#include <belfry/client.h>

#include <memory>
#include <string>
#include <vector>

#include "chaos/recorder.h"

namespace belfry::chaos {

// A client of the event log that records all that it is given.
class EventReader {
 public:
  enum class StreamPolicy {
    kKeepOpen,          // It keeps one stream, which resumes by itself.
    kReopenOften,       // It drops its stream every few polls, and opens another at its cursor.
    kReopenWhenBehind,  // It does so only when another reader has received more than the shard
                        // keeps.
  };

  EventReader(std::string name, const std::string& address, StreamPolicy policy,
              std::vector<EventKind> filter, Recorder& recorder);

  // Closes or reopens the stream as its policy says, and polls once.
  void Act();

  // Polls once, and compares its cursor with the shard's `latest`. Under a filter a cursor may lag,
  // so only the epoch is compared.
  Comparison Compare(const Cursor& latest);

 private:
  void Poll();
  bool IsLeftBehind() const;

  std::string name_;
  StreamPolicy policy_;
  std::vector<EventKind> filter_;
  Recorder& recorder_;
  std::unique_ptr<Client> client_;
  std::unique_ptr<EventStream> stream_;  // Null while the stream is closed.
  Cursor cursor_;
  bool reopened_ = false;
  int deliveries_ = 0;  // Of this stream.
};

}  // namespace belfry::chaos
