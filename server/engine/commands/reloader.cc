#include "engine/commands/reloader.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>

#include <ranges>
#include <utility>

#include "base/spelling.h"
#include "codec/encode.h"
#include "engine/commands/marker_renames.h"
#include "engine/persistence/places.h"
#include "sim/reload.h"

namespace belfry::engine {
namespace {

// An error is sent twice in gRPC metadata, which clients cap at 8 KiB, and percent-encoding may
// triple its size.
constexpr size_t kMaxErrorBytes = 1500;

absl::Status BadContent(const std::vector<content::Diagnostic>& errors) {
  std::string message = "the content is refused, and the world runs on as before:";
  size_t listed = 0;
  for (; listed < errors.size(); ++listed) {
    const std::string line = errors[listed].ToString();
    if (message.size() + line.size() > kMaxErrorBytes) break;
    message += "\n" + line;
  }
  if (listed < errors.size()) {
    absl::StrAppend(&message, "\nand ", errors.size() - listed,
                    " more; `belfry check` lists them all");
  }
  return codec::Refusal(v1::ERROR_REASON_BAD_CONTENT, message);
}

template <typename Item>
auto FirstItemsOf(const std::vector<Item>& items) {
  return items | std::views::take(codec::kMaxItemsPerMessage);
}

void EncodeReloadReport(const sim::ReloadReport& report, v1::ReloadResponse& out) {
  out.set_moved_count(report.moved.size());
  for (const auto& [npc_id, from, to] : FirstItemsOf(report.moved)) {
    v1::ReloadResponse::Move& move = *out.add_moved();
    move.set_npc_id(npc_id);
    move.set_from_marker(from);
    move.set_to_marker(to);
  }
  out.set_added_count(report.added.size());
  codec::Fill(out.mutable_added(), FirstItemsOf(report.added));
  out.set_removed_count(report.removed.size());
  codec::Fill(out.mutable_removed(), FirstItemsOf(report.removed));
}

absl::Status CheckReloadable(const content::LoadResult& content, const sim::World& running) {
  if (content.world == nullptr) return BadContent(content.errors);
  if (content.world->id == running.id) return absl::OkStatus();
  return codec::Refusal(
      v1::ERROR_REASON_BAD_CONTENT,
      absl::StrCat("the content is now of the world ", base::Quoted(content.world->id),
                   ", and this shard runs ", base::Quoted(running.id)));
}

void LogReload(const absl::StatusOr<v1::ReloadResponse>& outcome) {
  if (!outcome.ok()) {
    spdlog::error("reload refused: {}", std::string(outcome.status().message()));
    return;
  }
  for (const std::string& warning : outcome->warnings()) spdlog::warn("{}", warning);
  if (!outcome->changed()) {
    spdlog::info("reloaded: the content is unchanged");
    return;
  }
  spdlog::info("reloaded: {} to move, {} added, {} removed", outcome->moved_count(),
               outcome->added_count(), outcome->removed_count());
}

}  // namespace

void Reloader::Reload(const v1::ReloadRequest& request, codec::Reply<v1::ReloadResponse> reply) {
  waiting_.push_back({request, std::move(reply)});
  BeginNext();
}

void Reloader::RefuseWaiting(const absl::Status& why) {
  refusal_ = why;
  for (const Job& job : std::exchange(waiting_, {})) job.reply(why);
}

void Reloader::BeginNext() {
  if (busy_ || waiting_.empty()) return;
  busy_ = true;
  parts_.loops.reader.Post([this, spaces = parts_.simulation.world().spaces] {
    Read read{parts_.options.read_content(spaces)};
    if (read.content.world) read.router = std::make_shared<nav::Router>(read.content.world);
    parts_.loops.shard.Post([this, read = std::move(read)] { OnRead(read); });
  });
}

void Reloader::OnRead(const Read& read) {
  if (waiting_.empty()) return;  // The shard is stopping.
  const Job job = std::move(waiting_.front());
  waiting_.pop_front();
  const codec::Reply<v1::ReloadResponse> finish =
      [this, job](absl::StatusOr<v1::ReloadResponse> outcome) {
        if (!job.request.dry_run()) RecordOutcome(outcome);
        job.reply(std::move(outcome));
        busy_ = false;
        BeginNext();
      };
  const WarmUps warm_ups = WarmUpsFor(read);
  if (job.request.dry_run()) {
    const auto& begin = warm_ups.while_clock_runs;
    return AnswerDryRun(read, begin ? begin() : sim::WarmUp(), finish);
  }
  error_ = std::string(CheckReloadable(read.content, parts_.simulation.world()).message());
  parts_.commands.Submit(
      job.request, finish,
      [this, read](const auto& /*request*/, auto& response) { return Prepare(read, response); },
      warm_ups);
}

void Reloader::AnswerDryRun(const Read& read, sim::WarmUp warm_up,
                            codec::Reply<v1::ReloadResponse> reply) {
  if (!refusal_.ok()) return reply(refusal_);
  if (warm_up && warm_up()) {
    return parts_.loops.shard.Post(
        [this, read, warm_up = std::move(warm_up), reply = std::move(reply)] {
          AnswerDryRun(read, warm_up, reply);
        });
  }
  v1::ReloadResponse response;
  const absl::Status status = Prepare(read, response).status();
  reply(status.ok() ? absl::StatusOr<v1::ReloadResponse>(response) : status);
}

void Reloader::RecordOutcome(const absl::StatusOr<v1::ReloadResponse>& outcome) {
  if (!outcome.ok()) error_ = std::string(outcome.status().message());
  LogReload(outcome);
}

bool Reloader::IsChanged(const sim::World& world) const {
  const sim::World& running = parts_.simulation.world();
  return world.digest != running.digest || world.files != running.files;
}

Reloader::Migration Reloader::MigrationTo(const sim::World& world) const {
  std::vector<store::MarkerRecord> markers = MarkersOf(world);
  Migration migration{
      MarkerRenames(MarkersOf(parts_.simulation.world()), markers).EditsTo(parts_.direction_table)};
  DirectionTable direction_table = parts_.direction_table;
  direction_table.Apply(migration.edits);
  migration.directions = direction_table.Compile(world, migration.warnings);
  migration.edits.content_digest = static_cast<int64_t>(world.digest);
  migration.edits.markers = std::move(markers);
  return migration;
}

WarmUps Reloader::WarmUpsFor(const Read& read) const {
  const sim::Simulation& simulation = parts_.simulation;
  if (!CheckReloadable(read.content, simulation.world()).ok() || !IsChanged(*read.content.world))
    return {};
  const auto directions = [this, world = read.content.world] {
    return MigrationTo(*world).directions;
  };
  WarmUps warm_ups{[&simulation, router = read.router, directions] {
    return sim::WarmUpTimetables(simulation, router, directions());
  }};
  if (sim::CanBarWays(*read.content.world)) {
    warm_ups.while_clock_is_held = [&simulation, router = read.router, directions] {
      return sim::WarmUpWalks(simulation, router, directions());
    };
  }
  return warm_ups;
}

absl::StatusOr<Change> Reloader::Prepare(const Read& read, v1::ReloadResponse& response) const {
  const auto& [content, router] = read;
  if (absl::Status usable = CheckReloadable(content, parts_.simulation.world()); !usable.ok())
    return usable;
  auto [edits, directions, of_directions] = MigrationTo(*content.world);
  std::vector<std::string> warnings;
  for (const content::Diagnostic& warning : FirstItemsOf(content.warnings))
    warnings.push_back(warning.ToString());
  warnings.insert(warnings.end(), of_directions.begin(), of_directions.end());
  codec::Fill(response.mutable_warnings(), FirstItemsOf(warnings));
  if (!IsChanged(*content.world)) return Change();

  response.set_changed(true);
  EncodeReloadReport(sim::PreviewReload(parts_.simulation, router, directions), response);
  return Change{.edits = std::move(edits),
                .replans = true,
                .apply = [this, router = router, directions = std::move(directions)] {
                  parts_.events.AddReload();
                  const auto before = parts_.simulation.context().shared_world();
                  parts_.simulation.Reload(router, directions);
                  parts_.on_reloaded(*before);
                }};
}

}  // namespace belfry::engine
