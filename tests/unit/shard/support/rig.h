#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/shard.h"
#include "support/scratch_folder.h"
#include "support/village.h"
#include "unit/shard/support/hamlet.h"

namespace belfry::test {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

#define ASSERT_OK(outcome) ASSERT_EQ(::belfry::test::StatusOf(outcome), absl::OkStatus())

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename Value>
absl::Status StatusOf(const absl::StatusOr<Value>& outcome) {
  return outcome.status();
}

using codec::ReasonOf;

// A client's end of a watch. It applies what it is sent, and fails the test if that makes no sense.
class WatchClient : public watch::Stream {
 public:
  void Write(const v1::WatchResponse& message, bool has_more) override;
  void Close(const absl::Status& status) override { end = status; }

  std::vector<std::string> Ids() const;

  bool reading = true;
  bool write_in_flight = false;
  std::vector<v1::WatchResponse> messages;
  std::map<uint32_t, v1::Npc> npcs;
  absl::Status end;
};

// A client's end of the event log. It fails the test if an event comes twice or out of order.
class EventClient : public watch::EventStream {
 public:
  void Write(const v1::WatchEventsResponse& message, bool has_more) override;
  void Close(const absl::Status& status) override { end = status; }

  // The events since the last call: "d1 11:35 SET_OFF h:ann".
  std::vector<std::string> TakeLines();

  bool reading = true;
  bool write_in_flight = false;
  std::vector<v1::WatchEventsResponse> messages;
  std::vector<v1::Event> events;
  absl::Status end;

 private:
  size_t told_ = 0;
};

// A client's end of a scene watch.
class SceneClient : public engine::SceneStream {
 public:
  void Write(const v1::WatchSceneResponse& message, bool has_more) override;
  void Close(const absl::Status& status) override { end = status; }

  bool reading = true;
  bool write_in_flight = false;
  std::vector<v1::WatchSceneResponse> messages;
  v1::Scene scene;  // The latest.
  absl::Status end;
};

// When the walk ends, or -1 if there is none.
int64_t ArrivalOf(const v1::Activity& activity);

// "walking to square", "at inn", "talking".
std::string Doing(const v1::Activity& activity);

// "60000,0", with the space after it if there is one.
std::string Where(const v1::Activity& activity);

// A shard on a real SQLite file, with no sockets or threads. Real time passes only in Pass, and the
// disk works only in Pass and Settle.
class Rig {
 public:
  explicit Rig(const std::string& content = Village());

  // With no shard until Open.
  explicit Rig(std::nullopt_t /*content*/);

  // Starts a shard on the database. One that is running is dropped as in a crash.
  absl::Status Open(const std::string& content);
  void Reopen() { ASSERT_EQ(Open(content_), absl::OkStatus()); }
  void Stop();  // Cleanly.
  void Crash() { shard_.reset(); }

  // Ready for a request.
  api::Shard& shard();

  // Lets real time pass, with every tick, or without any.
  void Pass(std::chrono::milliseconds time);
  void Stall(std::chrono::milliseconds time) { real_time_ += time; }

  // Finishes all the work of the disk, and of viewers that are reading.
  void Settle();
  void RunLoopWhileTheDiskStalls() { loop_->RunPosted(); }
  void RunDiskWhileTheLoopStalls() { disk_->RunPosted(); }

  absl::StatusOr<v1::SetClockResponse> SetClock(const v1::SetClockRequest& request);
  void SetTime(const std::string& time);  // And pauses.
  void RunTo(const std::string& time);    // The same, but never a jump.
  v1::Clock Clock() { return shard().queries().GetClock().clock(); }
  v1::Activity Npc(const std::string& id = "v:miller");
  std::vector<v1::Npc> Everyone();
  absl::StatusOr<v1::Talk> Talk(const std::string& npc = "v:miller",
                                const std::string& player = "ann");
  v1::Talk Renew(const std::string& token);
  v1::Talk End(const std::string& token);
  WatchClient& Watch(const v1::WatchRequest& request);
  EventClient& Read(const v1::WatchEventsRequest& request = {});
  SceneClient& Follow(const v1::WatchSceneRequest& request);

  // Makes a call that answers through a Reply, with its request in text format, and waits for it.
  template <typename Handler, typename Request, typename Response>
  absl::StatusOr<Response> Await(Handler& handler,
                                 void (Handler::*call)(const Request&, codec::Reply<Response>),
                                 const std::string& request) {
    absl::StatusOr<Response> response;
    (handler.*call)(Text{request}, [&](auto result) { response = std::move(result); });
    Settle();
    return response;
  }

  // Makes one of the director's changes, and waits for the disk.
  template <typename Response, typename Request>
  absl::StatusOr<Response> Direct(const Request& request) {
    absl::StatusOr<Response> response;
    shard().Direct<Response>(request, [&](auto result) { response = std::move(result); });
    Settle();
    return response;
  }

  // These take the request, or its main part, in text format.
  absl::Status SetFlag(const std::string& name, bool on);
  absl::Status SetAnimals(const std::string& request);
  absl::StatusOr<v1::Order> Order(const std::string& order);
  absl::Status Cancel(const std::string& order_id);
  absl::StatusOr<v1::Raid> Raid(const std::string& raid);
  absl::Status EndRaid(const std::string& raid_id);
  absl::Status Spawn(const std::string& newcomer);
  absl::Status Remove(const std::string& npc_id);
  absl::StatusOr<v1::Control> Take(const std::string& npc_id, const std::string& more = "");
  absl::StatusOr<v1::Control> Report(const std::string& token, const std::string& more = "");
  v1::Control Release(const std::string& token);

  // Puts `content` in the world's folder, for this reload and any later Reopen.
  absl::StatusOr<v1::ReloadResponse> Reload(const std::string& content,
                                            const std::string& request = "");

  void Restart();  // Cleanly.

  ScratchFolder folder;
  engine::Options options;
  std::string zone;
  std::string file_name = "world.json";  // Of the content.
  std::chrono::milliseconds wall_clock_error{0};

  // If it is set, Settle calls it before each task of the shard's loop. It must not Settle itself.
  std::function<void()> between_tasks;

 private:
  std::string content_;
  std::chrono::milliseconds real_time_{1000};
  std::unique_ptr<base::Loop> loop_;
  std::unique_ptr<base::Loop> disk_;
  std::unique_ptr<base::Loop> reader_;
  std::vector<std::unique_ptr<WatchClient>> viewers_;
  std::vector<std::unique_ptr<EventClient>> readers_;
  std::vector<std::unique_ptr<SceneClient>> scene_clients_;
  std::unique_ptr<api::Shard> shard_;
};

}  // namespace belfry::test
