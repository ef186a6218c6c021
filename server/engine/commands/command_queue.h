#pragma once

#include <absl/container/node_hash_map.h>

#include <deque>
#include <functional>
#include <string>
#include <utility>

#include "base/loop.h"
#include "codec/errors.h"
#include "engine/commands/local_committer.h"
#include "engine/commands/stored_request.h"

namespace belfry::engine {

// The queue of commands: the requests whose effects must be saved. Each is prepared when it reaches
// the front, committed, and then answered. A request id is an idempotency key: a retry gets the
// first response.
//
// Each committer takes its commands in order, one at a time, and never waits for another's. So a
// slow etcd holds up no order or raid.
// Not thread-safe: the shard's loop owns it.
class CommandQueue {
 public:
  explicit CommandQueue(LocalCommitter& local) : local_(local) {}

  // `prepare` is given the request and a response to fill in, and returns the Change or the reason
  // why there is none. It must change nothing itself.
  template <typename Request, typename Response, typename Prepare>
  void Submit(const Request& request, codec::Reply<Response> reply, const Prepare& prepare) {
    SubmitTo(local_, request, std::move(reply), prepare);
  }

  // The same for any committer, which must outlive this. `prepare` returns what that one commits.
  template <typename AnyCommitter, typename Request, typename Response, typename Prepare>
  void SubmitTo(AnyCommitter& committer, const Request& request, codec::Reply<Response> reply,
                const Prepare& prepare) {
    Command command{.request_id = request.request_id(), .request = ToStoredRequest(request)};
    command.commit = [&committer, request, prepare](Committer::Attempt attempt) {
      committer.Commit(std::move(attempt), [request, prepare](std::string& bytes) {
        Response response;
        auto effect = prepare(request, response);
        bytes = response.SerializeAsString();
        return effect;
      });
    };
    command.reply = [reply = std::move(reply)](const absl::StatusOr<std::string>& bytes) {
      Response response;
      if (!bytes.ok()) return reply(bytes.status());
      if (!response.ParseFromString(*bytes)) return reply(codec::RequestIdReused());
      return reply(std::move(response));
    };
    Enqueue(committer, std::move(command));
  }

  // Refuses the commands that wait, and all later ones. Those being committed still complete.
  void Close(const absl::Status& why);

 private:
  struct Command {
    std::string request_id;
    std::string request;
    std::function<void(Committer::Attempt)> commit;
    codec::Reply<std::string> reply;
  };

  // The commands of one committer.
  struct Lane {
    std::deque<Command> waiting;
    bool busy = false;
  };

  void Enqueue(const Committer& committer, Command command);
  void BeginNext(const Committer& committer);

  LocalCommitter& local_;
  absl::node_hash_map<const Committer*, Lane> lanes_;
  absl::Status closed_;
};

// A reply that first runs `action` if the request has succeeded.
template <typename Response>
codec::Reply<Response> BeforeSuccess(std::function<void()> action, codec::Reply<Response> reply) {
  return [action = std::move(action), reply = std::move(reply)](absl::StatusOr<Response> response) {
    if (response.ok()) action();
    reply(std::move(response));
  };
}

}  // namespace belfry::engine
