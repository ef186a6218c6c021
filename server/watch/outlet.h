#pragma once

#include <absl/status/status.h>

namespace belfry::watch {

// The way to one client. It takes one message at a time: after a Write, nothing more is written
// until its owner's OnWritten.
template <typename Message>
class Outlet {
 public:
  virtual ~Outlet() = default;

  // Unless the owner `has_more` to write, its OnWritten may wait for the next tick.
  virtual void Write(const Message& message, bool has_more) = 0;
  virtual void Close(const absl::Status& status) = 0;
};

}  // namespace belfry::watch
