#pragma once

#include <absl/status/status.h>

namespace belfry::watch {

// A server stream to one client, with backpressure: one write is in flight at a time. After a
// Write, its owner writes nothing more until its OnWritten is called.
template <typename Message>
class StreamWriter {
 public:
  virtual ~StreamWriter() = default;

  // Unless the owner `has_more` to write, its OnWritten may wait for the next tick.
  virtual void Write(const Message& message, bool has_more) = 0;
  virtual void Close(const absl::Status& status) = 0;
};

}  // namespace belfry::watch
