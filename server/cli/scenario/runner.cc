#include "cli/scenario/runner.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

#include "cli/remote.h"
#include "cli/scenario/local_shard.h"
#include "cli/words.h"
#include "content/load.h"
#include "content/spelling.h"
#include "wire.h"

namespace belfry::cli::scenario {
namespace {

using content::FormatTime;
using content::Quoted;

constexpr double kNearMm = 100;

// Why a scenario cannot go on. It never leaves Run.
struct Halt : std::runtime_error {
  Halt(Exit status, const std::string& message) : runtime_error(message), status(status) {}
  Exit status;
};

template <typename Value>
Value Must(const Result<Value>& result) {
  if (result.ok()) return *result;
  const ErrorCode code = result.error().code;
  const bool files_fault = code == ErrorCode::kInvalid || code == ErrorCode::kNotFound;
  throw Halt(files_fault ? Exit::kBadInput : Exit::kFailed, result.error().message);
}

class Runner {
 public:
  Runner(const Script& script, std::optional<std::string> server)
      : script_(script), server_(std::move(server)) {}

  Outcome Run() && {
    try {
      RefuseLiveRestart();
      for (const scenario::Step& step : script_.steps) {
        line_ = step.line;
        std::visit([this](const auto& action) { Do(action); }, step.action);
      }
    } catch (const Halt& halt) {
      Report(halt.status, halt.what());
    }
    EndAllTalks();
    return std::move(outcome_);
  }

 private:
  void Do(const UseWorld& step) {
    if (server_) return;
    if (world_ != nullptr) throw Halt(Exit::kBadInput, "the world is named twice");
    const auto folder = std::filesystem::path(script_.file).parent_path() / step.folder;
    content::LoadResult loaded = content::LoadWorld(folder);
    outcome_.errors = std::move(loaded.errors);
    world_ = std::move(loaded.world);
    if (world_ == nullptr) throw Halt(Exit::kBadInput, "the world does not load");
  }

  void Do(const Start& step) {
    const GameTime time = step.time.On(GameTime());
    EndAllTalks();
    if (server_) {
      SetClock({.time = time, .step = belfry::Step::kJump});
    } else {
      NewWorld(time);
    }
  }

  void Do(const RunTo& step) {
    GameTime now = Now();
    const GameTime until = step.time.On(now);
    if (until < now) {
      throw Halt(Exit::kBadInput, "cannot run back from " + FormatTime(now) + " to " +
                                      FormatTime(until) + "; name the day, or use set");
    }
    while (now < until) {
      now = std::min(until, now + content::kDay);
      SetClock({.time = now, .step = belfry::Step::kRun});
    }
  }

  void Do(const SetTime& step) { SetClock({.time = step.time.On(Now())}); }

  void Do(const SetHour& step) { SetClock({.time = Hour{step.hour}}); }

  void Do(const BeginTalk& step) {
    const auto placed = players_.find(step.player);
    const Point position = placed != players_.end() ? placed->second : Beside(Get(step.npc));
    std::unique_ptr<Talk> talk = shard().BeginTalk({step.npc, step.player, position});
    Must(talk->started().Wait());
    talks_[{step.npc, step.player}] = std::move(talk);
  }

  void Do(const EndTalk& step) {
    Get(step.npc);
    const auto talk = talks_.extract({step.npc, step.player});
    if (talk.empty()) {
      throw Halt(Exit::kBadInput, Quoted(step.player) + " has no talk with " + step.npc);
    }
    talk.mapped()->End();
    Must(talk.mapped()->ended().Wait());
  }

  void Do(const PlacePlayer& step) { players_[step.player] = step.position; }

  // The talks are dropped only afterwards, so that the shard stops with them still going on.
  void Do(const Restart&) {
    shard();
    Boot();
    talks_.clear();
  }

  void Do(const Expect& step) {
    for (const auto& marker : {step.place, step.to}) {
      if (marker && !marker->empty()) RequireMarker(*marker);
    }
    const Npc npc = Get(step.npc);
    const auto compare = [&](const char* key, const auto& wanted, std::string_view found) {
      if (wanted && *wanted != found) Mismatch(npc.id + " " + key, *wanted, std::string(found));
    };
    ++outcome_.expectations;
    compare("state", step.state, NameOf(npc.state));
    compare("place", step.place, npc.place);
    compare("to", step.to, npc.to);
    compare("mode", step.mode, NameOf(npc.mode));
    const Point& at = npc.last_position;
    if (step.near && std::hypot(1.0 * at.x - step.near->x, 1.0 * at.y - step.near->y) > kNearMm) {
      Mismatch(npc.id + " near", InWords(*step.near), InWords(at));
    }
  }

  void Do(const ExpectTime& step) {
    ++outcome_.expectations;
    const GameTime now = Now();
    const GameTime wanted = step.time.On(now);
    if (wanted != now) Mismatch("the time", FormatTime(wanted), FormatTime(now));
  }

  void Do(const Look& step) {
    const std::string time = FormatTime(Now());
    const auto look = [&](const Npc& npc) {
      outcome_.looks.push_back(time + "  " + npc.id + " is " + InWords(npc) + ", at " +
                               InWords(npc.last_position));
    };
    if (!step.npc.empty()) return look(Get(step.npc));
    const v1::ListNpcsResponse everyone = Must(Admin(address()).ListNpcs({}));
    for (const v1::Npc& npc : everyone.npcs()) look(FromWire(npc));
  }

  // Before any step, so that a live shard is not left half-way through.
  void RefuseLiveRestart() {
    for (const scenario::Step& step : script_.steps) {
      if (!server_ || !std::holds_alternative<Restart>(step.action)) continue;
      line_ = step.line;
      throw Halt(Exit::kBadInput, "a live shard cannot be restarted; run this without --server");
    }
  }

  // Ready for use, with its clock paused.
  Client& shard() {
    if (client_ != nullptr) return *client_;
    if (server_) {
      client_ = Connect(*server_);
      Must(client_->director().SetClock({.paused = true}).Wait());
    } else {
      NewWorld(std::nullopt);
    }
    return *client_;
  }

  std::string address() const { return server_ ? *server_ : local_->address(); }

  void NewWorld(std::optional<GameTime> start) {
    if (world_ == nullptr) throw Halt(Exit::kBadInput, "name the world first: world DIR");
    client_.reset();
    local_ = std::make_unique<LocalShard>(world_, start);
    Boot();
  }

  void Boot() {
    const absl::Status booted = local_->Boot();
    if (!booted.ok()) throw Halt(Exit::kFailed, std::string(booted.message()));
    client_ = Connect(address());
  }

  void EndAllTalks() {
    for (const auto& [who, talk] : std::exchange(talks_, {})) {
      talk->End();
      talk->ended().WaitFor(std::chrono::seconds(10));
    }
  }

  GameTime Now() { return Must(shard().GetClock().Wait()).time; }
  Npc Get(const std::string& id) { return Must(shard().GetNpc(id).Wait()).npc; }
  void SetClock(const ClockChange& change) { Must(shard().director().SetClock(change).Wait()); }

  void RequireMarker(const std::string& id) {
    if (markers_.empty()) markers_ = Must(shard().GetMap().Wait()).markers;
    if (std::ranges::binary_search(markers_, id, {}, &Marker::id)) return;
    content::NearestName nearest(id);
    for (const Marker& marker : markers_) nearest.Consider(marker.id);
    throw Halt(Exit::kBadInput, "no marker " + Quoted(id) + nearest.Hint());
  }

  void Mismatch(const std::string& what, const std::string& wanted, const std::string& found) {
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    Report(Exit::kFailed, "at " + FormatTime(Now()) + ", " + what + ": expected " + shown(wanted) +
                              ", found " + shown(found));
  }

  void Report(Exit status, const std::string& message) {
    outcome_.status = std::max(outcome_.status, status);
    outcome_.errors.push_back({script_.file, line_, 0, message});
  }

  const Script& script_;
  const std::optional<std::string> server_;
  Outcome outcome_;
  int line_ = 0;

  std::shared_ptr<const content::World> world_;
  std::unique_ptr<LocalShard> local_;
  std::unique_ptr<Client> client_;
  std::vector<Marker> markers_;
  std::map<std::string, Point> players_;
  std::map<std::pair<std::string, std::string>, std::unique_ptr<Talk>> talks_;  // NPC, player.
};

}  // namespace

Outcome Run(const Script& script, const std::optional<std::string>& server) {
  if (!script.errors.empty()) return {.status = Exit::kBadInput, .errors = script.errors};
  return Runner(script, server).Run();
}

}  // namespace belfry::cli::scenario
