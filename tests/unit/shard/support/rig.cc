#include "unit/shard/support/rig.h"

#include <absl/strings/ascii.h>
#include <absl/strings/cord.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <numeric>

#include "content/load.h"

namespace belfry::test {

void WatchClient::Write(const v1::WatchResponse& message, bool /*has_more*/) {
  EXPECT_FALSE(std::exchange(write_in_flight, true));
  for (const auto& entered : message.entered()) {
    EXPECT_TRUE(npcs.emplace(entered.handle(), entered.npc()).second);
  }
  for (const auto& changed : message.changed()) {
    v1::Npc& npc = npcs.at(changed.handle());
    if (changed.has_npc()) {
      EXPECT_EQ(changed.npc().id(), npc.id());
      npc = changed.npc();
    } else {
      *npc.mutable_activity() = changed.activity();
    }
  }
  for (const auto& moved : message.moved()) EXPECT_TRUE(npcs.contains(moved.handle()));
  for (const uint32_t handle : message.left()) EXPECT_EQ(npcs.erase(handle), 1);
  messages.push_back(message);
}

std::vector<std::string> WatchClient::Ids() const {
  std::vector<std::string> ids;
  ids.reserve(npcs.size());
  for (const auto& [handle, npc] : npcs) ids.push_back(npc.id());
  std::ranges::sort(ids);
  return ids;
}

void EventClient::Write(const v1::WatchEventsResponse& message, bool /*has_more*/) {
  EXPECT_FALSE(std::exchange(write_in_flight, true));
  for (const v1::Event& event : message.events()) {
    EXPECT_GT(event.cursor().revision(), events.empty() ? 0 : events.back().cursor().revision());
    EXPECT_LE(event.cursor().revision(), message.cursor().revision());
    events.push_back(event);
  }
  messages.push_back(message);
}

std::vector<std::string> EventClient::TakeLines() {
  std::vector<std::string> story;
  for (; told_ < events.size(); ++told_) {
    const v1::Event& event = events[told_];
    const std::string about = event.npc().id() + event.subject();
    story.push_back(absl::StrCat(base::FormatTime(base::FromMillis(event.time_ms())), " ",
                                 EventKind_Name(event.kind()).substr(std::size("EVENT_KIND")),
                                 about.empty() ? "" : " ", about));
  }
  return story;
}

void SceneClient::Write(const v1::WatchSceneResponse& message, bool /*has_more*/) {
  EXPECT_FALSE(std::exchange(write_in_flight, true));
  EXPECT_EQ(message.watch_id().empty(), !messages.empty());
  if (message.has_scene()) scene = message.scene();
  messages.push_back(message);
}

int64_t ArrivalOf(const v1::Activity& activity) {
  if (!activity.has_walk()) return -1;
  const v1::Walk& walk = activity.walk();
  return std::reduce(walk.duration_ms().begin(), walk.duration_ms().end(), walk.start_ms());
}

std::string Doing(const v1::Activity& activity) {
  if (activity.state() == v1::NPC_STATE_AT_PLACE) return "at " + activity.place();
  const std::string state =
      absl::AsciiStrToLower(NpcState_Name(activity.state()).substr(std::size("NPC_STATE")));
  return activity.has_walk() ? state + " to " + activity.to() : state;
}

std::string Where(const v1::Activity& activity) {
  const v1::Point& at = activity.position();
  return absl::StrCat(at.x_mm(), ",", at.y_mm(), at.space().empty() ? "" : " ", at.space());
}

Rig::Rig(const std::string& content) : Rig(std::nullopt) {
  EXPECT_EQ(Open(content), absl::OkStatus());
}

Rig::Rig(std::nullopt_t /*content*/) {
  spdlog::set_level(spdlog::level::off);
  options.database = folder.path() / "shard.db";
  options.clocks.monotonic = [this] { return base::RealTime(real_time_); };
  options.clocks.wall = [this] {
    return std::chrono::system_clock::time_point(1000h + real_time_ + wall_clock_error);
  };
  options.read_content = [this](const content::World* previous) {
    return content::ParseWorld({{file_name, content_}}, previous, zone);
  };
}

absl::Status Rig::Open(const std::string& content) {
  shard_.reset();
  viewers_.clear();
  readers_.clear();
  scene_clients_.clear();
  reader_ = std::make_unique<base::Loop>();
  loop_ = std::make_unique<base::Loop>();
  disk_ = std::make_unique<base::Loop>();
  content_ = content;
  const content::LoadResult loaded = options.read_content(nullptr);
  if (!loaded.errors.empty()) return absl::InvalidArgumentError(loaded.errors[0].ToString());
  auto opened = api::Shard::Open(loaded.world, options, {*loop_, *disk_, *reader_});
  if (!opened.ok()) return opened.status();
  shard_ = *std::move(opened);
  return shard_->Join({});
}

void Rig::Stop() {
  absl::Status saved = absl::UnknownError("no answer");
  shard_->Stop([&](const absl::Status& status) { saved = status; });
  Settle();
  EXPECT_EQ(saved, absl::OkStatus());
  shard_.reset();
}

void Rig::Restart() {
  Stop();
  Reopen();
}

api::Shard& Rig::shard() {
  shard_->Admit().IgnoreError();
  return *shard_;
}

void Rig::Pass(std::chrono::milliseconds time) {
  while (time > 0ms) {
    const std::chrono::milliseconds step = std::min(time, engine::kFlushPeriod);
    time -= step;
    real_time_ += step;
    shard_->Tick();
    Settle();
  }
}

void Rig::Settle() {
  const auto run_loop = [&] {
    if (!between_tasks) return loop_->RunPosted();
    between_tasks();
    return loop_->RunOnePosted();
  };
  while (reader_->RunPosted() || disk_->RunPosted() || run_loop()) continue;
  const auto drain = [&](auto& clients) {
    for (const auto& client : clients) {
      while (client->reading && std::exchange(client->write_in_flight, false))
        shard_->OnWritten(*client);
    }
  };
  drain(viewers_);
  drain(readers_);
  drain(scene_clients_);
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

void Rig::RunTo(const std::string& time) {
  EXPECT_EQ(
      SetClock(Text{absl::StrCat("paused: true step: STEP_RUN time_ms: ", Ms(time))}).status(),
      absl::OkStatus());
}

v1::Activity Rig::Npc(const std::string& id) {
  return shard().queries().GetNpc(Text{"npc_id: '" + id + "'"}).value().npc().activity();
}

std::vector<v1::Npc> Rig::Everyone() {
  std::vector<v1::Npc> npcs;
  v1::ListNpcsRequest request;
  do {
    const v1::ListNpcsResponse page = shard().queries().ListNpcs(request).value();
    npcs.insert(npcs.end(), page.npcs().begin(), page.npcs().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return npcs;
}

absl::StatusOr<v1::Talk> Rig::Talk(const std::string& npc, const std::string& player) {
  v1::BeginTalkRequest request = Text{"npc_id: '" + npc + "' player_id: '" + player + "'"};
  v1::Point& at = *request.mutable_player_position();
  if (const auto found = shard().queries().GetNpc(Text{"npc_id: '" + npc + "'"}); found.ok()) {
    at = found->npc().activity().position();
  }
  at.set_y_mm(at.y_mm() - 1000);
  const auto response = shard().talks().Begin(request);
  if (!response.ok()) return response.status();
  return response->talk();
}

v1::Talk Rig::Renew(const std::string& token) {
  return shard().talks().Renew(Text{"token: '" + token + "'"}).value().talk();
}

v1::Talk Rig::End(const std::string& token) {
  return shard().talks().End(Text{"token: '" + token + "'"}).value().talk();
}

WatchClient& Rig::Watch(const v1::WatchRequest& request) {
  WatchClient& viewer = *viewers_.emplace_back(std::make_unique<WatchClient>());
  viewer.end = shard().Watch(request, viewer);
  Pass(engine::kFlushPeriod);
  return viewer;
}

EventClient& Rig::Read(const v1::WatchEventsRequest& request) {
  EventClient& reader = *readers_.emplace_back(std::make_unique<EventClient>());
  reader.end = shard().Watch(request, reader);
  Pass(engine::kFlushPeriod);
  return reader;
}

SceneClient& Rig::Follow(const v1::WatchSceneRequest& request) {
  SceneClient& follower = *scene_clients_.emplace_back(std::make_unique<SceneClient>());
  follower.end = shard().Watch(request, follower);
  Pass(engine::kFlushPeriod);
  return follower;
}

absl::Status Rig::SetFlag(const std::string& name, bool on) {
  const std::string request = absl::StrCat("flags { name: '", name, "' on: ", on, "}");
  return Await(shard(), &api::Shard::SetFlags, request).status();
}

absl::Status Rig::SetAnimals(const std::string& request) {
  return Direct<v1::SetAnimalsResponse, v1::SetAnimalsRequest>(Text{request}).status();
}

absl::StatusOr<v1::Order> Rig::Order(const std::string& order) {
  const auto response =
      Direct<v1::GiveOrderResponse, v1::GiveOrderRequest>(Text{"order {" + order + "}"});
  if (!response.ok()) return response.status();
  return response->order();
}

absl::Status Rig::Cancel(const std::string& order_id) {
  return Direct<v1::CancelOrderResponse, v1::CancelOrderRequest>(
             Text{"order_id: '" + order_id + "'"})
      .status();
}

absl::StatusOr<v1::Raid> Rig::Raid(const std::string& raid) {
  const auto response =
      Direct<v1::StartRaidResponse, v1::StartRaidRequest>(Text{"raid {" + raid + "}"});
  if (!response.ok()) return response.status();
  return response->raid();
}

absl::Status Rig::EndRaid(const std::string& raid_id) {
  return Direct<v1::EndRaidResponse, v1::EndRaidRequest>(Text{"raid_id: '" + raid_id + "'"})
      .status();
}

absl::Status Rig::Spawn(const std::string& newcomer) {
  return Direct<v1::SpawnNpcsResponse, v1::SpawnNpcsRequest>(Text{"npcs {" + newcomer + "}"})
      .status();
}

absl::Status Rig::Remove(const std::string& npc_id) {
  return Direct<v1::RemoveNpcsResponse, v1::RemoveNpcsRequest>(Text{"npc_ids: '" + npc_id + "'"})
      .status();
}

absl::StatusOr<v1::Control> Rig::Take(const std::string& npc_id, const std::string& more) {
  const auto response = shard().controls().Take(Text{"npc_id: '" + npc_id + "' " + more});
  if (!response.ok()) return response.status();
  return response->control();
}

absl::StatusOr<v1::Control> Rig::Report(const std::string& token, const std::string& more) {
  const auto response = shard().controls().Report(Text{"token: '" + token + "' " + more});
  if (!response.ok()) return response.status();
  return response->control();
}

v1::Control Rig::Release(const std::string& token) {
  return shard().controls().Release(Text{"token: '" + token + "'"}).value().control();
}

absl::StatusOr<v1::ReloadResponse> Rig::Reload(const std::string& content,
                                               const std::string& request) {
  content_ = content;
  absl::StatusOr<v1::ReloadResponse> response;
  shard().Reload(Text{request}, [&](auto result) { response = std::move(result); });
  Settle();
  return response;
}

}  // namespace belfry::test
