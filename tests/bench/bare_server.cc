// A gRPC server with no world behind it: what Belfry's messages and calls cost by themselves.
// It answers calls at once, and when all its watchers have come it writes to them in turn.

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <iostream>
#include <mutex>
#include <thread>

#include "belfry/v1/world_service.grpc.pb.h"
#include "rpc/listening.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;
using Context = grpc::CallbackServerContext;

// The process is killed before its watchers leave, so a stream is never finished.
class Stream : public grpc::ServerWriteReactor<v1::WatchResponse> {
 public:
  bool TryWrite(const v1::WatchResponse& message) {
    if (writing_.exchange(true)) return false;
    StartWrite(&message);
    return true;
  }

  void OnWriteDone(bool ok) override { writing_ = !ok; }
  void OnDone() override {}

 private:
  std::atomic<bool> writing_ = false;
};

class BareService : public v1::WorldService::CallbackService {
 public:
  explicit BareService(size_t message_bytes) {
    greeting_.set_watch_id("bare");
    greeting_.set_synced(true);
    message_.set_watch_id(std::string(std::max<size_t>(message_bytes, 3) - 2, 'x'));
  }

  grpc::ServerWriteReactor<v1::WatchResponse>* Watch(Context* /*context*/,
                                                     const v1::WatchRequest* /*request*/) override {
    auto stream = std::make_unique<Stream>();
    stream->TryWrite(greeting_);
    const std::scoped_lock lock(mutex_);
    return streams_.emplace_back(std::move(stream)).get();
  }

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

  size_t stream_count() {
    const std::scoped_lock lock(mutex_);
    return streams_.size();
  }

  // Returns how many it could write, with at most one to each.
  int Write(int count) {
    const std::scoped_lock lock(mutex_);
    int written = 0;
    for (size_t tried = 0; tried < streams_.size() && written < count; ++tried) {
      written += streams_[next_++ % streams_.size()]->TryWrite(message_);
    }
    return written;
  }

 private:
  static grpc::ServerUnaryReactor* Answer(Context* context) {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  v1::WatchResponse greeting_;
  v1::WatchResponse message_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Stream>> streams_;
  size_t next_ = 0;
};

[[noreturn]] void Serve(size_t watchers, double messages_per_second, size_t message_bytes) {
  grpc::EnableDefaultHealthCheckService(true);
  BareService service(message_bytes);
  grpc::ServerBuilder builder;
  int port = 0;
  rpc::ListenAt("127.0.0.1:0", builder, port);
  const auto server = builder.RegisterService(&service).BuildAndStart();
  std::clog << "info serving on 127.0.0.1:" << port << "\n";
  while (service.stream_count() < watchers) std::this_thread::sleep_for(10ms);

  double owed = 0;
  for (auto due = std::chrono::steady_clock::now();; due += 50ms) {
    std::this_thread::sleep_until(due);
    owed += messages_per_second / 20;
    owed -= service.Write(static_cast<int>(owed));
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
