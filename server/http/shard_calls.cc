#include "http/shard_calls.h"

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <optional>
#include <utility>

#include "api/dispatch/dispatcher.h"
#include "api/method_table.h"
#include "codec/errors.h"

namespace belfry::http {

namespace asio = boost::asio;
using google::protobuf::Message;

// The side of a call that is on the port's thread. It ends once: by the shard's answer, by its
// deadline, or by being cancelled.
class ShardCalls::Exchange : public Call, public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(ShardCalls& owner, Client from, Listener listener)
      : calls(owner), client(std::move(from)), listener_(std::move(listener)) {}

  virtual void Begin(std::shared_ptr<Message> request) = 0;

  void SetDeadline(std::chrono::milliseconds timeout) {
    deadline_.emplace(calls.context_, timeout)
        .async_wait([self = shared_from_this()](boost::system::error_code cancelled) {
          if (!cancelled) self->Conclude(absl::DeadlineExceededError("Deadline Exceeded"));
        });
  }

  void ReadNext() override {
    is_delivering_ = false;
    outcome_ ? TellOutcome() : OnDelivered();
  }

  void Cancel() override {
    is_delivering_ = false;
    Conclude(absl::CancelledError());
  }

  // The last reference may go on the shard's loop, so this frees what is the port's.
  Listener Detach() {
    deadline_.reset();
    return std::exchange(listener_, {});
  }

 protected:
  // Without a request, the caller's role is too low for it to have been parsed.
  absl::Status Receive(api::Call& call, const std::shared_ptr<Message>& request) const {
    return calls.dispatcher_.Receive(call, request ? request->ByteSizeLong() : 0, [&](Message& to) {
      if (request) to.GetReflection()->Swap(&to, request.get());
      return request != nullptr;
    });
  }

  void Deliver(std::string message) {
    if (outcome_) return;
    is_delivering_ = true;
    listener_.received(std::move(message));
  }

  // The listener hears of it when it has taken the last message.
  void Conclude(const absl::Status& status) {
    if (!outcome_) {
      outcome_ = status;
      OnConcluded();
    }
    if (!is_delivering_) TellOutcome();
  }

  ShardCalls& calls;
  const Client client;

 private:
  virtual void OnDelivered() {}
  virtual void OnConcluded() = 0;

  void TellOutcome() {
    if (!outcome_) return;
    const RpcStatus status = codec::ToProto(*outcome_);
    const std::shared_ptr<Exchange> self = shared_from_this();
    if (calls.exchanges_.erase(self) == 0) return;
    Detach().ended(status);
    calls.idle_ = calls.exchanges_.empty();
  }

  Listener listener_;
  std::optional<asio::steady_timer> deadline_;
  std::optional<absl::Status> outcome_;
  bool is_delivering_ = false;
};

class ShardCalls::UnaryExchange final : public Exchange, private api::Call {
 public:
  UnaryExchange(ShardCalls& owner, const api::Method& called, Client from, Listener listener)
      : Exchange(owner, std::move(from), std::move(listener)), api::Call(called) {}

  void Begin(std::shared_ptr<Message> parsed) override {
    const api::Answer answer = [this, self = shared_from_this()](const absl::Status& status,
                                                                 const Message* response) {
      std::string bytes = response == nullptr ? "" : response->SerializeAsString();
      asio::post(calls.context_, [this, self, status, bytes = std::move(bytes)]() mutable {
        if (status.ok()) Deliver(std::move(bytes));
        Conclude(status);
      });
    };
    const absl::Status received = Receive(*this, parsed);
    received.ok() ? calls.dispatcher_.Dispatch(*this, answer) : answer(received, nullptr);
  }

 private:
  std::string Authorization() const override { return client.authorization; }
  std::string Peer() const override { return client.address; }
  bool IsCancelled() const override { return is_over_; }
  void OnConcluded() override { is_over_ = true; }

  std::atomic<bool> is_over_ = false;
};

// Its api::Stream is used on the shard's loop alone. Each task for either thread holds a reference.
class ShardCalls::StreamExchange final : public Exchange {
 public:
  StreamExchange(ShardCalls& owner, const api::Method& called, Client from, Listener listener)
      : Exchange(owner, std::move(from), std::move(listener)), stream_(*this, called) {}

  void Begin(std::shared_ptr<Message> parsed) override {
    const absl::Status received = Receive(stream_, parsed);
    calls.dispatcher_.loop().Post(Held([this, received] { stream_.Open(received); }));
  }

 private:
  struct Stream final : api::Stream {
    Stream(StreamExchange& owner, const api::Method& called)
        : api::Stream(owner.calls.dispatcher_, called), exchange(owner) {}

    std::string Authorization() const override { return exchange.client.authorization; }
    std::string Peer() const override { return exchange.client.address; }

    void Transmit(const Message& message, bool has_more) override {
      Send([this, has_more, bytes = message.SerializeAsString()]() mutable {
        exchange.has_more_ = has_more;
        exchange.Deliver(std::move(bytes));
      });
    }
    void Terminate(const absl::Status& status) override {
      Send([this, status] { exchange.Conclude(status); });
    }
    void Cancel() override {
      Send([this] { exchange.Conclude(absl::CancelledError()); });
    }

    void Send(auto task) { exchange.calls.sender_.Send(exchange.Held(std::move(task))); }

    StreamExchange& exchange;
  };

  std::function<void()> Held(auto task) {
    return [self = shared_from_this(), task = std::move(task)]() mutable { task(); };
  }

  void OnDelivered() override {
    std::function<void()> report = Held([this] { stream_.OnWritten(true); });
    has_more_ ? calls.dispatcher_.loop().Post(std::move(report))
              : calls.dispatcher_.finished_writes().Add(std::move(report));
  }

  void OnConcluded() override {
    calls.dispatcher_.loop().Post(Held([this] {
      stream_.End(absl::CancelledError());
      stream_.Unregister();
    }));
  }

  Stream stream_;
  bool has_more_ = false;
};

ShardCalls::ShardCalls(api::Dispatcher& dispatcher, asio::io_context& context)
    : dispatcher_(dispatcher),
      context_(context),
      sender_(dispatcher, [&context](auto task) { asio::post(context, std::move(task)); }) {}

ShardCalls::~ShardCalls() {
  for (const std::shared_ptr<Exchange>& exchange : exchanges_) exchange->Detach();
}

std::shared_ptr<ShardCalls::Call> ShardCalls::Start(Invocation& invocation, Client client,
                                                    Listener listener) {
  const api::Method& method =
      *std::ranges::find(api::MethodTable(), invocation.method, &api::Method::descriptor);
  std::shared_ptr<Exchange> exchange;
  if (invocation.is_stream()) {
    exchange =
        std::make_shared<StreamExchange>(*this, method, std::move(client), std::move(listener));
  } else {
    exchange =
        std::make_shared<UnaryExchange>(*this, method, std::move(client), std::move(listener));
  }
  exchanges_.insert(exchange);
  idle_ = false;
  if (invocation.timeout) exchange->SetDeadline(*invocation.timeout);
  exchange->Begin(std::move(invocation.request));
  return exchange;
}

}  // namespace belfry::http
