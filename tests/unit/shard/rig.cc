#include "unit/shard/rig.h"

#include <absl/strings/cord.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "content/load.h"
#include "google/rpc/error_details.pb.h"

namespace belfry::test {

std::string ReasonOf(const absl::Status& status) {
  if (status.ok()) return "OK";
  google::rpc::ErrorInfo info;
  const auto payload = status.GetPayload("type.googleapis.com/google.rpc.ErrorInfo");
  info.ParseFromString(std::string(payload.value_or(absl::Cord())));
  return info.reason();
}

void Viewer::Write(v1::WatchResponse message) {
  EXPECT_FALSE(std::exchange(write_in_flight, true));
  for (const auto& entered : message.entered()) {
    EXPECT_TRUE(npcs.emplace(entered.handle(), entered.npc()).second);
  }
  for (const auto& changed : message.changed()) {
    *npcs.at(changed.handle()).mutable_activity() = changed.activity();
  }
  for (const auto& moved : message.moved()) EXPECT_TRUE(npcs.contains(moved.handle()));
  for (const uint32_t handle : message.left()) EXPECT_EQ(npcs.erase(handle), 1);
  messages.push_back(std::move(message));
}

std::vector<std::string> Viewer::Ids() const {
  std::vector<std::string> ids;
  ids.reserve(npcs.size());
  for (const auto& [handle, npc] : npcs) ids.push_back(npc.id());
  return ids;
}

Rig::Rig(const std::string& content) {
  spdlog::set_level(spdlog::level::off);
  options.database = folder.path() / "shard.db";
  options.clocks.monotonic = [this] { return sim::RealTime(real_time_); };
  options.clocks.wall = [this] {
    return std::chrono::system_clock::time_point(1000h + real_time_ + wall_clock_error);
  };
  EXPECT_EQ(Open(content), absl::OkStatus());
}

absl::Status Rig::Open(const std::string& content) {
  shard_.reset();
  viewers_.clear();
  loop_ = std::make_unique<shard::Loop>();
  disk_ = std::make_unique<shard::Loop>();
  content_ = content;
  const content::LoadResult loaded = content::ParseWorld({{"world.json", content}});
  if (!loaded.errors.empty()) return absl::InvalidArgumentError(loaded.errors[0].ToString());
  auto opened = shard::Shard::Open(loaded.world, options, *loop_, *disk_);
  if (!opened.ok()) return opened.status();
  shard_ = *std::move(opened);
  return absl::OkStatus();
}

void Rig::Stop() {
  absl::Status saved = absl::UnknownError("no answer");
  shard_->Stop([&](const absl::Status& status) { saved = status; });
  Settle();
  EXPECT_EQ(saved, absl::OkStatus());
  shard_.reset();
}

shard::Shard& Rig::shard() {
  shard_->Admit().IgnoreError();
  return *shard_;
}

void Rig::Pass(std::chrono::milliseconds time) {
  while (time > 0ms) {
    const std::chrono::milliseconds step = std::min(time, shard::kFlushPeriod);
    time -= step;
    real_time_ += step;
    shard_->Tick();
    Settle();
  }
}

void Rig::Settle() {
  while (disk_->RunPosted() || loop_->RunPosted()) continue;
  for (const std::unique_ptr<Viewer>& viewer : viewers_) {
    while (viewer->reading && std::exchange(viewer->write_in_flight, false)) {
      shard_->OnWritten(*viewer);
    }
  }
}

absl::StatusOr<v1::SetClockResponse> Rig::SetClock(const v1::SetClockRequest& request) {
  absl::StatusOr<v1::SetClockResponse> response;
  shard().SetClock(request, [&](auto result) { response = std::move(result); });
  Settle();
  return response;
}

void Rig::SetTime(const std::string& time) {
  EXPECT_EQ(SetClock(Text{absl::StrCat("paused: true time_ms: ", Ms(time))}).status(),
            absl::OkStatus());
}

v1::Activity Rig::Npc(const std::string& id) {
  return shard().GetNpc(Text{"npc_id: '" + id + "'"}).value().npc().activity();
}

std::vector<v1::Npc> Rig::Everyone() {
  std::vector<v1::Npc> npcs;
  v1::ListNpcsRequest request;
  do {
    const v1::ListNpcsResponse page = shard().ListNpcs(request).value();
    npcs.insert(npcs.end(), page.npcs().begin(), page.npcs().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return npcs;
}

absl::StatusOr<v1::Talk> Rig::Talk(const std::string& npc, const std::string& player) {
  const auto response = shard().talks().Begin(
      Text{"npc_id: '" + npc + "' player_id: '" + player + "' player_position { y_mm: -1000 }"});
  if (!response.ok()) return response.status();
  return response->talk();
}

v1::Talk Rig::Renew(const std::string& token) {
  return shard().talks().Renew(Text{"token: '" + token + "'"}).value().talk();
}

v1::Talk Rig::End(const std::string& token) {
  return shard().talks().End(Text{"token: '" + token + "'"}).value().talk();
}

Viewer& Rig::Watch(const v1::WatchRequest& request) {
  Viewer& viewer = *viewers_.emplace_back(std::make_unique<Viewer>());
  viewer.end = shard().Watch(request, viewer);
  Pass(shard::kFlushPeriod);
  return viewer;
}

}  // namespace belfry::test
