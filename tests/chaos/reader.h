#pragma once

#include <belfry/client.h>

#include <memory>
#include <string>
#include <vector>

#include "chaos/recorder.h"

namespace belfry::chaos {

// A client of the event log that records all that it is given.
class Reader {
 public:
  enum class Habit {
    kStays,   // It keeps one stream, which resumes by itself.
    kHops,    // It drops its stream every few polls, and opens another at its cursor.
    kSleeps,  // It does so only when another reader has heard more than the shard keeps.
  };

  Reader(std::string name, const std::string& address, Habit habit, std::vector<EventKind> filter,
         Recorder& recorder);

  // Polls once, after what its habit has it do.
  void Act();

  // Polls once, and sets its cursor beside the `latest` of the shard. Under a filter a cursor lags
  // by right, so only the epoch is compared.
  Comparison Compare(const Cursor& latest);

 private:
  void Poll();
  bool IsLeftBehind() const;

  std::string name_;
  Habit habit_;
  std::vector<EventKind> filter_;
  Recorder& recorder_;
  std::unique_ptr<Client> client_;
  std::unique_ptr<EventStream> stream_;  // Null while it is away.
  Cursor cursor_;
  bool reopened_ = false;
  int deliveries_ = 0;  // Of this stream.
};

}  // namespace belfry::chaos
