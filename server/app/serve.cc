#include "app/serve.h"

#include <absl/strings/ascii.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "app/allocator.h"
#include "app/cluster_flags.h"
#include "app/folder_watch.h"
#include "app/ports.h"
#include "app/server.h"
#include "app/signals.h"
#include "content/load.h"
#include "content/model/person.h"
#include "content/model/zones.h"
#include "ops/log.h"
#include "rpc/listening.h"

namespace belfry::app {
namespace {

constexpr std::chrono::milliseconds kFilePoll{250};

// A start that ends this soon after a signal is followed by an ordinary stop.
constexpr std::chrono::milliseconds kStartGrace{200};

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

absl::StatusOr<std::optional<llm::Options>> ModelFrom(const ModelFlags& flags) {
  if (flags.url.empty()) return std::nullopt;
  const absl::StatusOr<std::string> key = KeyFrom(flags);
  if (!key.ok()) return key.status();
  const std::chrono::duration<double> timeout(flags.timeout_seconds);
  llm::Options options{.url = flags.url,
                       .name = flags.name,
                       .key = *key,
                       .extra_json = flags.extra,
                       .timeout = ceil<std::chrono::milliseconds>(timeout),
                       .most_queued = flags.queue,
                       .parallel = flags.parallel};
  if (absl::Status right = llm::Check(options); !right.ok()) return right;
  return options;
}

engine::Options OptionsFrom(const ServeFlags& flags, const std::optional<llm::Options>& model,
                            const std::shared_ptr<etcd::EtcdCluster>& member) {
  const std::chrono::duration<double> lease(flags.talk_lease_seconds);
  engine::Options options{
      .database = flags.db,
      .downtime = flags.downtime == "run" ? engine::Downtime::kRun : engine::Downtime::kWait,
      .start_paused = flags.paused,
      .talk_lease = duration_cast<base::RealDuration>(lease),
      .longest_step = std::chrono::milliseconds(flags.longest_step_ms),
  };
  options.event_history = flags.event_history;
  options.model = model;
  options.cluster = member;
  options.read_content = [&flags](const content::World* previous) {
    content::LoadResult result = content::LoadWorld(flags.world, previous, flags.zone);
    // The files' text would otherwise add to the peak.
    if (previous == nullptr) ReturnFreeMemoryNow();
    return result;
  };
  return options;
}

// Polls for new secrets, SIGHUP and edited content. Fails if another shard has taken the zone.
absl::Status RunUntilStopped(Server& server, const Ports& ports, StopRequest& stop,
                             std::optional<FolderWatch>& folder, const etcd::EtcdCluster* member) {
  while (!stop.WaitFor(kFilePoll)) {
    if (member != nullptr && !member->eviction().ok()) return member->eviction();
    ports.Refresh();
    const bool edited = folder && folder->Poll();
    if (stop.TakeHangup() || edited) server.Reload(edited ? "--reload-on-change" : "SIGHUP");
  }
  return absl::OkStatus();
}

// Nothing has been acknowledged yet, and SQLite undoes a transaction that is cut short.
[[noreturn]] void AbandonStart(int /*signal*/) {
  spdlog::info("stopped before the start was over");
  spdlog::default_logger()->flush();
  std::_Exit(EXIT_SUCCESS);
}

// Gives load balancers time to notice. A second signal cuts it short.
void Drain(Server& server, const Ports& ports, StopRequest& stop, double seconds) {
  server.Drain();
  if (seconds == 0) return;
  spdlog::info("no longer ready; serving on for {} s", seconds);
  stop.SetTimeLimit(seconds);
  while (!stop.WaitFor(kFilePoll)) ports.Refresh();
}

}  // namespace

ServeOutcome Serve(const ServeFlags& flags) {
  StopRequest stop;
  stop.CatchHangups();
  // A closed log pipe or a file size limit is an error to report, not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  ops::StartLog(flags.log_format == "json" ? ops::LogFormat::kJson : ops::LogFormat::kText,
                flags.log_level);
  rpc::CaptureGrpcLog();
  ReturnFreeMemoryInBackground();
  rpc::AllowMostConnections();

  if (flags.db.empty()) return {absl::InvalidArgumentError("--db must name a file")};
  const auto model = ModelFrom(flags.model);
  if (!model.ok()) return {model.status()};
  const auto member = MemberFrom(flags);
  if (!member.ok()) return {member.status()};
  absl::StatusOr<Ports> ports = Ports::Open(flags);
  if (!ports.ok()) return {ports.status()};
  std::optional<StopHandler> while_starting(std::in_place, kStartGrace, AbandonStart);
  std::optional<FolderWatch> folder;
  if (flags.reload_on_change) folder.emplace(flags.world);
  engine::Options options = OptionsFrom(flags, *model, *member);
  content::LoadResult content = options.read_content(nullptr);
  if (content.world == nullptr) return {.content_errors = content.errors};
  for (const content::Diagnostic& warning : content.warnings)
    spdlog::warn("{}", warning.ToString());

  const auto started = Server::Start(content.world, std::move(options), ports->server_options());
  while_starting.reset();
  if (!started.ok()) return {started.status()};
  Server& server = **started;

  ports->OnStarted();
  if (!flags.model.url.empty()) {
    spdlog::info("asking the model at {} for demeanours", llm::ParseUrl(flags.model.url)->shown);
  }
  const size_t population = PopulationOf(*content.world);
  spdlog::info("serving {}{} ({} NPC{}, saved in {}) on {}",
               flags.zone.empty() ? "" : content::ZoneInWords(flags.zone) + " of ",
               content.world->id, population, population == 1 ? "" : "s", flags.db,
               server.address().ToString());
  content = {};  // Or it would outlast a reload.

  const absl::Status ran = RunUntilStopped(server, *ports, stop, folder, member->get());
  Drain(server, *ports, stop, ran.ok() ? flags.drain_seconds : 0);
  spdlog::info("stopping");
  if (const absl::Status saved = server.Stop(); !saved.ok()) return {saved};
  spdlog::info("saved and stopped");
  return {ran};
}

}  // namespace belfry::app
