#pragma once

#include <grpcpp/support/byte_buffer.h>

#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "rpc/audit.h"
#include "rpc/door.h"
#include "rpc/front.h"
#include "rpc/sender.h"
#include "rpc/streams.h"
#include "shard/shard.h"

namespace belfry::rpc {

// The way from gRPC's threads to the shard. Every call is received, then admitted on `loop`, and
// concluded there. Touch `shard` and `streams` only on that loop.
class Gate {
 public:
  explicit Gate(Front how) : front(std::move(how)) {}

  // Parses the call's request, if its sender may come in. On any thread. If this refuses the call,
  // nothing more is due.
  absl::Status Receive(Call& call, access::Role least, grpc::ByteBuffer bytes,
                       google::protobuf::Message& request);

  absl::Status Admit(const Call& call) const;

  // For a stream, this is when it has been opened or refused, and `response` is null.
  void Conclude(const Call& call, const absl::Status& outcome,
                const google::protobuf::Message* response);

  void ChargeForecastSlice(const Call& call) { door_.ChargeForecastSlice(call); }
  void Audit(const Call& call, const absl::Status& outcome) { audit_.Note(call, outcome, nullptr); }
  void CountIfError(const absl::Status& status) const;

  // Once a flush period.
  void Tick();

  const Front front;
  shard::Loop loop;
  Sender sender{loop};
  Streams streams;
  std::unique_ptr<shard::Shard> shard;  // Null if it could not be opened.

 private:
  using Clock = std::chrono::steady_clock;

  void Review();

  Door door_{front};
  AuditTrail audit_;
  std::optional<Clock::time_point> ticked_at_;
  Clock::time_point review_due_;
};

}  // namespace belfry::rpc
