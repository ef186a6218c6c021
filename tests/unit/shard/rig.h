#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "shard/shard.h"
#include "support/scratch_folder.h"
#include "support/village.h"

namespace belfry::test {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

// The reason in an error's ErrorInfo, or "OK".
std::string ReasonOf(const absl::Status& status);

// A client's end of a watch. It applies what it is sent, and fails the test if that makes no sense.
class Viewer : public watch::Stream {
 public:
  void Write(v1::WatchResponse message) override;
  void Close(const absl::Status& status) override { end = status; }

  std::vector<std::string> Ids() const;

  bool reading = true;
  bool write_in_flight = false;
  std::vector<v1::WatchResponse> messages;
  std::map<uint32_t, v1::Npc> npcs;
  absl::Status end;
};

// A shard on a real SQLite file, with no sockets or threads. Real time passes only in Pass, and the
// disk works only in Pass and Settle.
class Rig {
 public:
  explicit Rig(const std::string& content = Village());

  // Starts a shard on the database. One that is running is dropped as in a crash.
  absl::Status Open(const std::string& content);
  void Reopen() { ASSERT_EQ(Open(content_), absl::OkStatus()); }
  void Stop();  // Cleanly.

  // Ready for a request.
  shard::Shard& shard();

  // Lets real time pass, with every tick, or without any.
  void Pass(std::chrono::milliseconds time);
  void Stall(std::chrono::milliseconds time) { real_time_ += time; }

  // Finishes all the work of the disk, and of viewers that are reading.
  void Settle();

  absl::StatusOr<v1::SetClockResponse> SetClock(const v1::SetClockRequest& request);
  void SetTime(const std::string& time);  // And pauses.
  v1::Clock Clock() { return shard().GetClock().clock(); }
  v1::Activity Npc(const std::string& id = "v:miller");
  std::vector<v1::Npc> Everyone();
  absl::StatusOr<v1::Talk> Talk(const std::string& npc = "v:miller",
                                const std::string& player = "ann");
  v1::Talk Renew(const std::string& token);
  v1::Talk End(const std::string& token);
  Viewer& Watch(const v1::WatchRequest& request);

  ScratchFolder folder;
  shard::Options options;
  std::chrono::hours wall_clock_error{0};

 private:
  std::string content_;
  std::chrono::milliseconds real_time_{1000};
  std::unique_ptr<shard::Loop> loop_;
  std::unique_ptr<shard::Loop> disk_;
  std::vector<std::unique_ptr<Viewer>> viewers_;
  std::unique_ptr<shard::Shard> shard_;
};

}  // namespace belfry::test
