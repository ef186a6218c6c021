#pragma once

#include <absl/functional/function_ref.h>

#include <utility>

#include "api/dispatch/audit_log.h"
#include "api/dispatch/authorizer.h"
#include "api/dispatch/stream_registry.h"
#include "api/dispatch/task_batch.h"
#include "base/loop.h"

namespace belfry::api {

class Shard;

// Takes calls from any transport to the shard, with the middleware that all share: authentication,
// roles, rate limits, the rules for players, metrics and the audit log.
//
// A transport makes a Call for a row of method_table.h, and gives it to Receive. It then gives a
// unary call to Dispatch, or opens a Stream on `loop()`.
class Dispatcher {
 public:
  Dispatcher(Policy policy, base::Loop& loop) : policy_(std::move(policy)), loop_(loop) {}

  // Call it before the loop starts. Without a shard, every call is refused.
  void set_shard(Shard* shard) { shard_ = shard; }

  // These may be called on any thread.

  // Authorizes the call, and only then has `parse` read its request. If this refuses a unary call,
  // the transport answers with the error, and does not dispatch it.
  absl::Status Receive(Call& call, size_t request_bytes,
                       absl::FunctionRef<bool(google::protobuf::Message&)> parse);

  // Handles a unary call. It must last until `answer` is called, usually on the shard's loop.
  void Dispatch(const Call& call, Answer answer);

  const Policy& policy() const { return policy_; }
  base::Loop& loop() { return loop_; }

  // Where a transport puts the calls of Stream::OnWritten that are not urgent.
  TaskBatch& finished_writes() { return finished_writes_; }

  // The rest is for the shard's loop.

  // Ends the streams whose tokens have expired or been revoked.
  void ReviewStreams() { streams_.Review(authorizer_); }

 private:
  friend class Stream;

  Shard& shard() { return *shard_; }
  StreamRegistry& streams() { return streams_; }

  // Brings the world up to the present, and applies the rules for players.
  absl::Status Admit(const Call& call);

  // For a stream, this is when it has been opened or refused, and `response` is null.
  void Conclude(const Call& call, const absl::Status& outcome,
                const google::protobuf::Message* response);

  void OnStreamFailed(const Call& call, const absl::Status& why);
  void CountIfError(const absl::Status& status) const;
  void Handle(const Call& call, const Answer& answer);

  const Policy policy_;
  base::Loop& loop_;
  Shard* shard_ = nullptr;
  Authorizer authorizer_{policy_};
  AuditLog audit_log_;
  StreamRegistry streams_;
  TaskBatch finished_writes_;
};

}  // namespace belfry::api
