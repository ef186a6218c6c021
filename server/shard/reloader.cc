#include "shard/reloader.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>

#include <ranges>
#include <utility>

#include "content/spelling.h"
#include "shard/places.h"
#include "shard/renamings.h"
#include "watch/describe.h"

namespace belfry::shard {
namespace {

// An error travels twice in a call's metadata, of which clients take 8 KiB, and gRPC may triple it.
constexpr size_t kMaxErrorBytes = 1500;

absl::Status BadContent(const std::vector<content::Diagnostic>& errors) {
  std::string message = "the content is refused, and the world runs on as before:";
  size_t told = 0;
  for (; told < errors.size(); ++told) {
    const std::string line = errors[told].ToString();
    if (message.size() + line.size() > kMaxErrorBytes) break;
    message += "\n" + line;
  }
  if (told < errors.size()) {
    absl::StrAppend(&message, "\nand ", errors.size() - told,
                    " more; `belfry check` lists them all");
  }
  return Refusal(v1::ERROR_REASON_BAD_CONTENT, message);
}

template <typename Item>
auto FirstOf(const std::vector<Item>& items) {
  return items | std::views::take(watch::kMaxItemsPerMessage);
}

void Describe(const sim::ReloadReport& report, v1::ReloadResponse& out) {
  out.set_moved_count(report.moved.size());
  for (const auto& [npc_id, from, to] : FirstOf(report.moved)) {
    v1::ReloadResponse::Move& move = *out.add_moved();
    move.set_npc_id(npc_id);
    move.set_from_marker(from);
    move.set_to_marker(to);
  }
  out.set_added_count(report.added.size());
  watch::Fill(out.mutable_added(), FirstOf(report.added));
  out.set_removed_count(report.removed.size());
  watch::Fill(out.mutable_removed(), FirstOf(report.removed));
}

absl::Status Check(const content::LoadResult& content, const sim::World& running) {
  if (content.world == nullptr) return BadContent(content.errors);
  if (content.world->id == running.id) return absl::OkStatus();
  return Refusal(
      v1::ERROR_REASON_BAD_CONTENT,
      absl::StrCat("the content is now of the world ", content::Quoted(content.world->id),
                   ", and this shard runs ", content::Quoted(running.id)));
}

void Log(const absl::StatusOr<v1::ReloadResponse>& outcome) {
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

void Reloader::Reload(const v1::ReloadRequest& request, Reply<v1::ReloadResponse> reply) {
  waiting_.push_back({request, std::move(reply)});
  BeginNext();
}

void Reloader::RefuseWaiting(const absl::Status& why) {
  for (const Job& job : std::exchange(waiting_, {})) job.reply(why);
}

void Reloader::BeginNext() {
  if (busy_ || waiting_.empty()) return;
  busy_ = true;
  parts_.loops.reader.Post([this, spaces = parts_.simulation.world().spaces] {
    parts_.loops.shard.Post(
        [this, content = parts_.options.read_content(spaces)] { OnRead(content); });
  });
}

void Reloader::OnRead(const content::LoadResult& content) {
  if (waiting_.empty()) return;  // The shard is stopping.
  const Job job = std::move(waiting_.front());
  waiting_.pop_front();
  const Reply<v1::ReloadResponse> finish = [this, job](absl::StatusOr<v1::ReloadResponse> outcome) {
    if (!job.request.dry_run()) Record(outcome);
    job.reply(std::move(outcome));
    busy_ = false;
    BeginNext();
  };
  if (!job.request.dry_run()) {
    error_ = std::string(Check(content, parts_.simulation.world()).message());
    parts_.changes.Make(job.request, finish,
                        [this, content](const auto& /*request*/, auto& response) {
                          return Prepare(content, response);
                        });
    return;
  }
  v1::ReloadResponse response;
  const absl::Status status = Prepare(content, response).status();
  finish(status.ok() ? absl::StatusOr<v1::ReloadResponse>(response) : status);
}

void Reloader::Record(const absl::StatusOr<v1::ReloadResponse>& outcome) {
  if (!outcome.ok()) error_ = std::string(outcome.status().message());
  Log(outcome);
}

absl::StatusOr<Change> Reloader::Prepare(const content::LoadResult& content,
                                         v1::ReloadResponse& response) const {
  const std::shared_ptr<const sim::World>& world = content.world;
  const sim::World& running = parts_.simulation.world();
  if (absl::Status usable = Check(content, running); !usable.ok()) return usable;
  std::vector<std::string> warnings;
  for (const content::Diagnostic& warning : FirstOf(content.warnings))
    warnings.push_back(warning.ToString());
  std::vector<store::MarkerRecord> markers = MarkersOf(*world);
  store::Edits edits = Renamings(MarkersOf(running), markers).EditsTo(parts_.ledger);
  Ledger ledger = parts_.ledger;
  ledger.Apply(edits);
  sim::Directions directions = ledger.Compile(*world, warnings);
  watch::Fill(response.mutable_warnings(), FirstOf(warnings));
  if (world->digest == running.digest) return Change();

  response.set_changed(true);
  Describe(parts_.simulation.RehearseReload(world, directions), response);
  edits.content_digest = static_cast<int64_t>(world->digest);
  edits.markers = std::move(markers);
  return Change{.edits = std::move(edits),
                .rereads = true,
                .apply = [this, world, directions = std::move(directions)] {
                  parts_.events.AddReload();
                  const auto before = parts_.simulation.setting().shared_world();
                  parts_.simulation.Reload(world, directions);
                  parts_.on_reloaded(*before);
                }};
}

}  // namespace belfry::shard
