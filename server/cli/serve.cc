#include <absl/strings/ascii.h>
#include <malloc.h>
#include <spdlog/spdlog.h>

#include <fstream>
#include <sstream>

#include "cli/commands.h"
#include "cli/folder_watch.h"
#include "cli/membership.h"
#include "cli/output.h"
#include "cli/ports.h"
#include "cli/signals.h"
#include "content/load.h"
#include "content/zones.h"
#include "ops/log.h"
#include "rpc/listening.h"
#include "rpc/server.h"

namespace belfry::cli {
namespace {

constexpr std::chrono::milliseconds kFilePoll{250};
constexpr std::chrono::seconds kTrimPeriod{10};

// Once the log has begun, a program that reads it as JSON must meet nothing else there.
Exit FailWith(const ServeFlags& flags, const absl::Status& status) {
  if (flags.log_format != "json") return Fail(status);
  spdlog::error("{}", std::string(status.message()));
  return absl::IsInvalidArgument(status) ? Exit::kBadInput : Exit::kFailed;
}

Exit FailWith(const ServeFlags& flags, const std::vector<content::Diagnostic>& errors) {
  if (flags.log_format != "json") return Fail(errors);
  for (const content::Diagnostic& error : errors) spdlog::error("{}", error.ToString());
  return Exit::kBadInput;
}

// Left to itself, the allocator comes to keep large blocks among small ones, and then cannot give
// back the gaps that they leave.
void KeepLargeBlocksApart() {
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
}

absl::StatusOr<std::string> KeyFrom(const ModelFlags& flags) {
  if (flags.key_file.empty()) return flags.key;
  if (!flags.key.empty())
    return absl::InvalidArgumentError("give --model-key or --model-key-file, not both");
  std::ostringstream text;
  text << std::ifstream(flags.key_file).rdbuf();
  std::string key(absl::StripAsciiWhitespace(text.str()));
  if (!key.empty()) return key;
  return absl::InvalidArgumentError(
      "the file that --model-key-file names is empty, or cannot be read");
}

absl::StatusOr<std::optional<model::Options>> ModelFrom(const ModelFlags& flags) {
  if (flags.url.empty()) return std::nullopt;
  const absl::StatusOr<std::string> key = KeyFrom(flags);
  if (!key.ok()) return key.status();
  const std::chrono::duration<double> timeout(flags.timeout_seconds);
  model::Options options{.url = flags.url,
                         .name = flags.name,
                         .key = *key,
                         .extra_json = flags.extra,
                         .timeout = ceil<std::chrono::milliseconds>(timeout),
                         .most_queued = flags.queue,
                         .parallel = flags.parallel};
  if (absl::Status right = model::Check(options); !right.ok()) return right;
  return options;
}

shard::Options OptionsFrom(const ServeFlags& flags, const std::optional<model::Options>& model,
                           const std::shared_ptr<etcd::Member>& member) {
  const std::chrono::duration<double> lease(flags.talk_lease_seconds);
  shard::Options options{
      .database = flags.db,
      .downtime = flags.downtime == "run" ? shard::Downtime::kRun : shard::Downtime::kWait,
      .start_paused = flags.paused,
      .talk_lease = duration_cast<sim::RealDuration>(lease),
  };
  options.event_history = flags.event_history;
  options.model = model;
  options.commons = member;
  options.read_content = [&flags](const std::vector<std::string>& spaces) {
    return content::LoadWorld(flags.world, spaces, flags.zone);
  };
  return options;
}

// Takes up new secrets, reloads when asked to, and now and then returns to the system what loading
// or a rush hour has freed, which the allocator would keep. Fails if the zone is found to be taken.
absl::Status TendUntilStopped(rpc::Server& server, const Ports& ports, StopRequest& stop,
                              std::optional<FolderWatch>& folder, const etcd::Member* member) {
  for (sim::RealTime trim_due; !stop.WaitFor(kFilePoll);) {
    if (member != nullptr && !member->eviction().ok()) return member->eviction();
    ports.Refresh();
    const bool edited = folder && folder->Poll();
    if (stop.TakeHangup() || edited) server.Reload(edited ? "--reload-on-change" : "SIGHUP");
    if (const sim::RealTime now = std::chrono::steady_clock::now(); now >= trim_due) {
      malloc_trim(0);
      trim_due = now + kTrimPeriod;
    }
  }
  return absl::OkStatus();
}

// Gives load balancers time to notice. A second signal cuts it short.
void Drain(rpc::Server& server, const Ports& ports, StopRequest& stop, double seconds) {
  server.Drain();
  if (seconds == 0) return;
  spdlog::info("no longer ready; serving on for {} s", seconds);
  stop.ComeAfter(seconds);
  while (!stop.WaitFor(kFilePoll)) ports.Refresh();
}

}  // namespace

Exit Serve(const ServeFlags& flags) {
  StopRequest stop;
  stop.CatchHangups();
  // A closed log pipe or a file size limit is an error to report, not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  ops::StartLog(flags.log_format == "json" ? ops::LogFormat::kJson : ops::LogFormat::kText,
                flags.log_level);
  KeepLargeBlocksApart();
  rpc::AllowMostConnections();

  if (flags.db.empty()) return FailWith(flags, absl::InvalidArgumentError("--db must name a file"));
  const auto model = ModelFrom(flags.model);
  if (!model.ok()) return FailWith(flags, model.status());
  const auto member = MemberFrom(flags);
  if (!member.ok()) return FailWith(flags, member.status());
  absl::StatusOr<Ports> ports = Ports::Open(flags);
  if (!ports.ok()) return FailWith(flags, ports.status());
  std::optional<FolderWatch> folder;
  if (flags.reload_on_change) folder.emplace(flags.world);
  shard::Options options = OptionsFrom(flags, *model, *member);
  content::LoadResult content = options.read_content({""});
  if (content.world == nullptr) return FailWith(flags, content.errors);
  for (const content::Diagnostic& warning : content.warnings)
    spdlog::warn("{}", warning.ToString());

  const auto started = rpc::Server::Start(content.world, std::move(options), ports->front());
  if (!started.ok()) return FailWith(flags, started.status());
  rpc::Server& server = **started;

  ports->Bridge(server.bridge_address());
  if (!flags.model.url.empty()) {
    spdlog::info("asking the model at {} for demeanours", model::ParseUrl(flags.model.url)->shown);
  }
  spdlog::info("serving {}{} ({}, saved in {}) on {}",
               flags.zone.empty() ? "" : content::ZoneInWords(flags.zone) + " of ",
               content.world->id, Count(PopulationOf(*content.world), "NPC"), flags.db,
               server.address().ToString());
  content = {};  // Or it would outlast a reload.

  const absl::Status tended = TendUntilStopped(server, *ports, stop, folder, member->get());
  Drain(server, *ports, stop, tended.ok() ? flags.drain_seconds : 0);
  spdlog::info("stopping");
  if (const absl::Status saved = server.Stop(); !saved.ok()) return FailWith(flags, saved);
  spdlog::info("saved and stopped");
  return tended.ok() ? Exit::kOk : FailWith(flags, tended);
}

}  // namespace belfry::cli
