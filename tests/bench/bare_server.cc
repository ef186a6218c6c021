// A gRPC server with no world behind it: what Belfry's messages and calls cost by themselves.
// It answers calls at once, and when all its watchers have come it writes to them in turn. Like
// Belfry it takes calls by callback, and writes through a completion queue, which is cheaper.

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <cstdlib>
#include <deque>
#include <iostream>
#include <utility>

#include "belfry/v1/world_service.grpc.pb.h"
#include "rpc/listening.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;
using Context = grpc::CallbackServerContext;
using World = v1::WorldService;

class BareService
    : public World::WithAsyncMethod_Watch<World::WithCallbackMethod_MoveWatch<
          World::WithCallbackMethod_BeginTalk<World::WithCallbackMethod_EndTalk<World::Service>>>> {
 public:
  grpc::ServerUnaryReactor* MoveWatch(Context* context, const v1::MoveWatchRequest* /*request*/,
                                      v1::MoveWatchResponse* /*response*/) override {
    return Answer(context);
  }
  grpc::ServerUnaryReactor* BeginTalk(Context* context, const v1::BeginTalkRequest* /*request*/,
                                      v1::BeginTalkResponse* /*response*/) override {
    return Answer(context);
  }
  grpc::ServerUnaryReactor* EndTalk(Context* context, const v1::EndTalkRequest* /*request*/,
                                    v1::EndTalkResponse* /*response*/) override {
    return Answer(context);
  }

 private:
  static grpc::ServerUnaryReactor* Answer(Context* context) {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }
};

// The process is killed before its watchers leave, so a stream is never finished.
class Streams {
 public:
  explicit Streams(grpc::ServerBuilder& builder)
      : queue_(builder.AddCompletionQueue(/*is_frequently_polled=*/false)) {}

  // Waits for one more watcher, and tells it that it has its snapshot.
  void Greet(BareService& service) {
    Stream& stream = streams_.emplace_back();
    v1::WatchRequest request;
    service.RequestWatch(&stream.context, &request, &stream.writer, queue_.get(), queue_.get(),
                         &stream);
    while (stream.busy) Collect(std::chrono::system_clock::now() + 1s);
    v1::WatchResponse greeting;
    greeting.set_watch_id("bare");
    greeting.set_synced(true);
    stream.TryWrite(greeting);
  }

  // Returns how many it could write, with at most one to each.
  int Write(const v1::WatchResponse& message, int count) {
    int written = 0;
    for (size_t tried = 0; tried < streams_.size() && written < count; ++tried) {
      written += streams_[next_++ % streams_.size()].TryWrite(message);
    }
    return written;
  }

  // Handles one completed operation, and returns whether there was any by the `deadline`.
  bool Collect(std::chrono::system_clock::time_point deadline) {
    void* tag = nullptr;
    bool ok = false;
    if (queue_->AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT) return false;
    static_cast<Stream*>(tag)->busy = !ok;
    return true;
  }

 private:
  struct Stream {
    grpc::ServerContext context;
    grpc::ServerAsyncWriter<v1::WatchResponse> writer{&context};
    bool busy = true;

    bool TryWrite(const v1::WatchResponse& message) {
      if (std::exchange(busy, true)) return false;
      writer.Write(message, this);
      return true;
    }
  };

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::deque<Stream> streams_;
  size_t next_ = 0;
};

[[noreturn]] void Serve(size_t watchers, double messages_per_second, size_t message_bytes) {
  grpc::EnableDefaultHealthCheckService(true);
  BareService service;
  grpc::ServerBuilder builder;
  int port = 0;
  rpc::ListenAt("127.0.0.1:0", grpc::InsecureServerCredentials(), builder, port);
  Streams streams(builder);
  const auto server = builder.RegisterService(&service).BuildAndStart();
  if (server == nullptr) std::abort();
  std::clog << "info serving on 127.0.0.1:" << port << "\n";
  for (size_t i = 0; i < watchers; ++i) streams.Greet(service);

  v1::WatchResponse message;
  message.set_watch_id(std::string(std::max<size_t>(message_bytes, 3) - 2, 'x'));
  double owed = 0;
  for (auto due = std::chrono::system_clock::now();; due += 50ms) {
    while (streams.Collect(due)) continue;
    owed += messages_per_second / 20;
    owed -= streams.Write(message, static_cast<int>(owed));
  }
}

}  // namespace
}  // namespace belfry::bench

int main(int argc, char** argv) {
  if (argc == 4) {
    belfry::bench::Serve(std::strtoul(argv[1], nullptr, 10), std::strtod(argv[2], nullptr),
                         std::strtoul(argv[3], nullptr, 10));
  }
  std::cerr << "usage: bare_server WATCHERS MESSAGES_PER_SECOND BYTES_PER_MESSAGE\n";
  return 2;
}
