#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/completion_queue.h>
#include <grpcpp/support/async_unary_call.h>

#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <typeindex>

#include "belfry/client.h"
#include "connection/access_token.h"
#include "connection/backoff.h"
#include "connection/call_sequencer.h"
#include "connection/text_check.h"
#include "wire.h"

namespace belfry {

using SteadyClock = std::chrono::steady_clock;

// A random 128-bit id in hexadecimal, for a request or a sender.
std::string NewId();

// A unary method of a generated stub, such as &v1::WorldService::Stub::AsyncGetClock.
template <typename Stub, typename Request, typename Response>
using Method = std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> (Stub::*)(
    grpc::ClientContext*, const Request&, grpc::CompletionQueue*);

// The gRPC channels to the shards, and the one thread on which all of the SDK's calls and timers
// complete. Only the SDK's public objects may own it, never a task: its destructor joins that
// thread.
class Connection {
 public:
  using Task = std::function<void()>;
  using Completion = std::function<void(bool ok)>;

  // For how long a call is retried, and the timeout of each attempt.
  struct RetryPolicy {
    std::chrono::milliseconds retry_for;
    std::chrono::milliseconds timeout;
    bool is_change = false;  // If so, an error says whether the outcome is unknown.
  };

  explicit Connection(ClientOptions options);
  ~Connection();

  const std::string& address() const { return options_.address; }
  bool has_compact_views() const { return options_.compact_views; }
  RetryPolicy patience() const { return {options_.retry_for, options_.timeout}; }
  RetryPolicy patience_for_change() const {
    return {options_.retry_for, options_.change_timeout.value_or(options_.timeout), true};
  }
  AccessToken& token() { return token_; }

  // From any thread. Tasks run in order of time, and at once when the connection is closing.
  void Post(Task task) { After({}, std::move(task)); }
  void After(SteadyClock::duration delay, Task task);

  // From any thread. Makes a call, retrying transient errors, and passes its Result<Response> to
  // `done` on the connection's thread.
  template <typename Stub, typename Request, typename Response, typename Then>
  void Call(Method<Stub, Request, Response> method, const Request& request, RetryPolicy policy,
            const Then& done) {
    CallAt(address(), method, request, policy, done);
  }

  // The same, to any shard of the world.
  template <typename Stub, typename Request, typename Response, typename Then>
  void CallAt(const std::string& shard, Method<Stub, Request, Response> method,
              const Request& request, RetryPolicy policy, const Then& done) {
    Post([=, this, give_up = SteadyClock::now() + policy.retry_for] {
      if (const auto error = CheckText(request)) return done(Result<Response>(*error));
      Try(shard, method, request, {policy, give_up}, done);
    });
  }

  // The same, but returns a Pending of `convert(response)`.
  template <typename Stub, typename Request, typename Response, typename Convert>
  auto Ask(Method<Stub, Request, Response> method, const Request& request, RetryPolicy policy,
           const Convert& convert) {
    using Value = std::invoke_result_t<Convert, const Response&>;
    auto promise = std::make_shared<std::promise<Result<Value>>>();
    Pending<Value> pending(promise->get_future());
    Call(method, request, policy, [promise, convert](const Result<Response>& result) {
      promise->set_value(result.ok() ? Result<Value>(convert(*result)) : result.error());
    });
    return pending;
  }

  // The same, for a paginated list: `add(page, value)` accumulates each page. It starts again if a
  // reload outdates the pages so far.
  template <typename Value, typename Stub, typename Request, typename Response, typename Add>
  Pending<Value> AskPages(Method<Stub, Request, Response> method, const Request& request,
                          const Add& add) {
    const auto paged = std::make_shared<PagedResult<Value>>();
    Pending<Value> pending(paged->promise.get_future());
    GetPage(method, request, add, paged);
    return pending;
  }

  // The rest is for the connection's thread only.

  template <typename Stub>
  Stub& stub(const std::string& shard) {
    std::shared_ptr<void>& stub = stubs_[{shard, typeid(Stub)}];
    if (stub == nullptr) stub = std::make_shared<Stub>(ChannelTo(shard));
    return *static_cast<Stub*>(stub.get());
  }

  grpc::CompletionQueue* queue() { return &queue_; }
  CallSequencer& sequencer() { return sequencer_; }

  // Adds the access token to a call, and returns the Authorization header's value.
  std::string Authorize(grpc::ClientContext& context) const;

  // After the shard has refused this header: waits for the fetch that follows, for no longer than
  // a call's timeout, and tells `done` whether there is another token.
  void AfterRenewal(const std::string& refused, const Completion& done) {
    AwaitRenewal(refused, SteadyClock::now() + options_.timeout, done);
  }

  // For each stream that is open or waits to be, a callback that restarts it after a token refresh.
  // The shard ends a stream when the token that opened it expires.
  std::map<const void*, Task>& stream_restarts() { return stream_restarts_; }

  // A tag for one operation on queue(); `done` is told whether it succeeded.
  void* Tag(Completion done);

 private:
  // What one call's attempts so far mean for the next.
  struct Retries {
    RetryPolicy policy;
    SteadyClock::time_point give_up;
    Backoff backoff{std::chrono::milliseconds(100), std::chrono::seconds(1)};
    bool renewed = false;          // It has waited for a new token.
    bool outcome_unknown = false;  // An attempt may have taken effect.
  };

  template <typename Value>
  struct PagedResult {
    Value value;
    std::promise<Result<Value>> promise;
  };

  template <typename Value, typename Stub, typename Request, typename Response, typename Add>
  void GetPage(Method<Stub, Request, Response> method, const Request& request, const Add& add,
               const std::shared_ptr<PagedResult<Value>>& paged) {
    Call(method, request, patience(), [=, this](const Result<Response>& page) {
      auto& [value, promise] = *paged;
      Request next = request;
      if (page.ok()) {
        add(*page, value);
        if (page->next_page_token().empty()) return promise.set_value(std::move(value));
        next.set_page_token(page->next_page_token());
      } else {
        if (page.error().reason != "MAP_CHANGED" || request.page_token().empty())
          return promise.set_value(page.error());
        value = Value();
        next.clear_page_token();
      }
      GetPage(method, next, add, paged);
    });
  }

  template <typename Stub, typename Request, typename Response, typename Then>
  void Try(const std::string& shard, Method<Stub, Request, Response> method, const Request& request,
           const Retries& retries, const Then& done) {
    struct Attempt {
      grpc::ClientContext context;
      std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> reader;
      Response response;
      grpc::Status status;
    };
    auto attempt = std::make_shared<Attempt>();
    attempt->context.set_deadline(std::chrono::system_clock::now() + retries.policy.timeout);
    const std::string authorization = Authorize(attempt->context);
    calls_.insert(&attempt->context);
    attempt->reader = (stub<Stub>(shard).*method)(&attempt->context, request, &queue_);
    attempt->reader->Finish(&attempt->response, &attempt->status, Tag([=, this](bool) {
      calls_.erase(&attempt->context);
      if (attempt->status.ok()) return done(Result<Response>(std::move(attempt->response)));
      RetryOrFail(
          FromWire(attempt->status, shard), authorization, retries,
          [=, this](const Retries& next) { Try(shard, method, request, next, done); },
          [done](const Error& error) { done(Result<Response>(error)); });
    }));
  }

  void RetryOrFail(Error error, const std::string& authorization, Retries retries,
                   const std::function<void(const Retries&)>& retry,
                   const std::function<void(const Error&)>& fail);
  void AwaitRenewal(const std::string& refused, SteadyClock::time_point give_up,
                    const Completion& done);
  std::shared_ptr<grpc::Channel> ChannelTo(const std::string& shard);
  void RestartStreams();
  void Run();
  SteadyClock::time_point RunDueTasks();

  ClientOptions options_;
  std::map<std::string, std::shared_ptr<grpc::Channel>> channels_;  // By address.
  std::map<std::pair<std::string, std::type_index>, std::shared_ptr<void>> stubs_;
  grpc::CompletionQueue queue_;
  CallSequencer sequencer_;
  std::map<const void*, Task> stream_restarts_;
  std::set<grpc::ClientContext*> calls_;  // The unary calls in flight.
  int operations_ = 0;                    // Tags that have not completed.
  std::optional<SteadyClock::time_point> close_by_;

  std::mutex mutex_;  // Guards the three below.
  std::multimap<SteadyClock::time_point, Task> tasks_;
  grpc::Alarm alarm_;  // Wakes the thread for a new task.
  bool alarm_set_ = false;

  AccessToken token_;
  std::thread thread_;
};

}  // namespace belfry
