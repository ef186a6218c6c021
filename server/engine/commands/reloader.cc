#include "engine/commands/reloader.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>

#include <ranges>
#include <utility>

#include "base/spelling.h"
#include "codec/encode.h"
#include "engine/commands/marker_renames.h"
#include "engine/persistence/places.h"
#include "sim/reload/reload.h"
#include "social/demeanour.h"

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
  out.set_moved_count(report.moved_count);
  for (const auto& [npc_id, from, to] : report.moved) {
    v1::ReloadResponse::Move& move = *out.add_moved();
    move.set_npc_id(npc_id);
    move.set_from_marker(from);
    move.set_to_marker(to);
  }
  out.set_added_count(report.added_count);
  codec::Fill(out.mutable_added(), report.added);
  out.set_removed_count(report.removed_count);
  codec::Fill(out.mutable_removed(), report.removed);
}

absl::Status CheckReloadable(const content::LoadResult& content, const sim::World& running) {
  if (content.world == nullptr) return BadContent(content.errors);
  if (content.world->id == running.id) return absl::OkStatus();
  return codec::Refusal(
      v1::ERROR_REASON_BAD_CONTENT,
      absl::StrCat("the content is now of the world ", base::Quoted(content.world->id),
                   ", and this shard runs ", base::Quoted(running.id)));
}

bool IsChanged(const sim::World& world, const sim::World& running) {
  return world.digest != running.digest || world.files != running.files;
}

// A reload may change an NPC's room or demeanour without any event from the simulation.
bool LooksDifferent(const sim::World& before, const sim::NpcView& view) {
  const auto looks_in = [&, position = view.position()](const sim::World& world) {
    const content::Room* room = world.rooms.At(position);
    return std::pair<std::string_view, std::string_view>(
        room != nullptr ? room->id : std::string_view(),
        social::PublicDemeanour(world, view.person(), view.npc));
  };
  return looks_in(before) != looks_in(view.context.world());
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
  parts_.loops.reader.Post([this, running = parts_.simulation.context().shared_world()] {
    const auto read = std::make_shared<Read>(Read{parts_.options.read_content(running.get())});
    const content::LoadResult& content = read->content;
    if (CheckReloadable(content, *running).ok() && IsChanged(*content.world, *running)) {
      read->edit = std::make_shared<sim::ContentEdit>(running, content.world);
    }
    parts_.loops.shard.Post([this, read] { OnRead(read); });
  });
}

void Reloader::OnRead(const std::shared_ptr<Read>& read) {
  if (waiting_.empty()) return;  // The shard is stopping.
  const Job job = std::move(waiting_.front());
  waiting_.pop_front();
  const codec::Reply<v1::ReloadResponse> finish =
      [this, job, read](absl::StatusOr<v1::ReloadResponse> outcome) {
        if (!job.request.dry_run()) RecordOutcome(outcome);
        job.reply(std::move(outcome));
        // It has the last hold on whichever world is not used.
        parts_.operations.Dispose(std::make_shared<Read>(std::move(*read)));
        busy_ = false;
        BeginNext();
      };
  if (job.request.dry_run()) {
    return parts_.tasks.Post(
        [=, this] { parts_.tasks.Between(std::bind_front(finish, DryRun(*read))); });
  }
  error_ = std::string(CheckReloadable(read->content, parts_.simulation.world()).message());
  parts_.commands.Submit(
      job.request, finish,
      [this, read](const auto& /*request*/, auto& response) { return Prepare(*read, response); });
}

absl::StatusOr<v1::ReloadResponse> Reloader::DryRun(const Read& read) const {
  if (!refusal_.ok()) return refusal_;
  v1::ReloadResponse response;
  const absl::StatusOr<Change> change = Prepare(read, response);
  if (!change.ok()) return change.status();
  if (const std::optional<sim::Operation>& operation = change->operation) {
    parts_.operations.DryRun(*operation);
    response.ParseFromString(change->final_response());
  }
  return response;
}

void Reloader::RecordOutcome(const absl::StatusOr<v1::ReloadResponse>& outcome) {
  if (!outcome.ok()) error_ = std::string(outcome.status().message());
  LogReload(outcome);
}

// It only reads, and nothing that talks or control change. So it can run on another thread during
// an exclusive task.
Reloader::Migration Reloader::MigrationFor(
    const std::shared_ptr<const sim::ContentEdit>& edit) const {
  Migration migration;
  if (!edit->diff.has_same_map()) {
    std::vector<store::MarkerRecord> markers = MarkersOf(*edit->after);
    migration.edits =
        MarkerRenames(MarkersOf(*edit->before), markers).EditsTo(parts_.direction_table);
    migration.edits.markers = std::move(markers);
  }
  migration.edits.content_digest = static_cast<int64_t>(edit->after->digest);
  DirectionTable direction_table = parts_.direction_table;
  direction_table.Apply(migration.edits);
  migration.plan = std::make_shared<sim::ReloadPlan>(
      edit, parts_.simulation.roster(), direction_table.Compile(*edit->after, migration.warnings));
  migration.plan->looks_different = std::bind_front(LooksDifferent, std::cref(*edit->before));
  return migration;
}

absl::StatusOr<Change> Reloader::Prepare(const Read& read, v1::ReloadResponse& response) const {
  const auto& [content, edit] = read;
  if (absl::Status usable = CheckReloadable(content, parts_.simulation.world()); !usable.ok())
    return usable;
  Migration migration;
  if (edit != nullptr) {
    migration = parts_.tasks.RunOn(parts_.loops.disk, [&] { return MigrationFor(read.edit); });
  } else {
    parts_.direction_table.Compile(*content.world, migration.warnings);
  }
  std::vector<std::string> warnings;
  for (const content::Diagnostic& warning : FirstItemsOf(content.warnings))
    warnings.push_back(warning.ToString());
  warnings.insert(warnings.end(), migration.warnings.begin(), migration.warnings.end());
  codec::Fill(response.mutable_warnings(), FirstItemsOf(warnings));
  if (edit == nullptr) return Change();

  response.set_changed(true);
  const auto report = std::make_shared<sim::ReloadReport>();
  return Change{.edits = std::move(migration.edits),
                .before = [this] { parts_.events.Add(v1::EVENT_KIND_RELOADED, {}); },
                .operation = sim::Reloading(migration.plan, report),
                .after =
                    [this] {
                      const sim::ScheduleContext& context = parts_.simulation.context();
                      context.router().Rebind(context.shared_world());
                      parts_.on_reloaded();
                    },
                .final_response =
                    [report, response]() mutable {
                      EncodeReloadReport(*report, response);
                      return response.SerializeAsString();
                    }};
}

}  // namespace belfry::engine
