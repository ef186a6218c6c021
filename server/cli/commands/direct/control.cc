#include <poll.h>
#include <unistd.h>

#include <array>

#include "app/signals.h"
#include "cli/client/await.h"
#include "cli/client/remote.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/directions.h"

namespace belfry::cli {
namespace {

// Reads lines from the standard input without blocking.
class StdinLines {
 public:
  // Whether every line has been taken.
  bool over() const { return closed_ && text_.empty(); }

  std::optional<std::string> TakeLine() {
    if (text_.find('\n') == std::string::npos) Read();
    const size_t end = text_.find('\n');
    if (end == std::string::npos) return std::nullopt;
    std::string line = text_.substr(0, end);
    text_.erase(0, end + 1);
    return line;
  }

 private:
  void Read() {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (closed_ || poll(&input, 1, 0) <= 0) return;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    closed_ = count <= 0;
    text_ += closed_ ? "\n" : std::string(bytes.data(), count);
  }

  std::string text_;
  bool closed_ = false;
};

// Runs `control take`: holds a control lease on one NPC, sends its moves and prints the results.
class ControlSession {
 public:
  ControlSession(const ClientFlags& client, const ControlFlags& flags)
      : client_(client), flags_(flags), shard_(Connect(client.server)) {}

  Exit Run() {
    const std::optional<Pose> first = FirstPose();
    const std::chrono::duration<double> lease(flags_.lease_seconds);
    control_ = shard_->director().TakeControl(
        {flags_.npc, round<std::chrono::milliseconds>(lease), flags_.allow_talks});
    const Result<ControlLease> start = Await(stop_, control_->started());
    if (!start.ok()) return Fail(client_, start.error());
    PrintResult(client_, Object({{"event", "started"}, {"control", ToJson(*start)}}),
                "You have " + flags_.npc + ", at " + ToText(start->position) + "." +
                    (flags_.seconds || flags_.from_stdin ? "" : " Ctrl-C lets go."));

    stop_.SetTimeLimit(flags_.seconds);
    std::optional<Error> error = first ? Move(*first) : std::nullopt;
    if (!error) error = Hold();
    if (error && control_->active()) return Fail(client_, *error);

    control_->Release();
    const Result<ControlEnd> end = Await(stop_, control_->ended());
    if (!end.ok()) return Fail(client_, end.error());
    const std::string reason(NameOf(*end));
    return PrintResult(client_, Object({{"event", "ended"}, {"reason", reason}}),
                       "Control has ended: " + reason + ".");
  }

 private:
  std::optional<Pose> FirstPose() const {
    if (flags_.pose.empty()) return std::nullopt;
    return ReadPose(flags_.pose);
  }

  std::optional<Error> Hold() {
    for (StdinLines input; control_->active() && !input.over();) {
      const std::optional<std::string> line = flags_.from_stdin ? input.TakeLine() : std::nullopt;
      if (stop_.WaitFor(line ? std::chrono::milliseconds(0) : kPollPeriod)) break;
      const std::vector<std::string> words = SplitIntoWords(line.value_or(""));
      if (words.empty()) continue;
      if (std::optional<Error> error = Move(ReadPose(words))) return error;
    }
    return std::nullopt;
  }

  std::optional<Error> Move(const Pose& pose) {
    const Result<Done> moved = Await(stop_, control_->Move(pose.position, pose.facing_deg));
    if (!moved.ok()) return moved.error();
    PrintResult(client_, Object({{"event", "moved"}, {"position", ToJson(pose.position)}}),
                "Moved to " + ToText(pose.position) + ".");
    return std::nullopt;
  }

  const ClientFlags& client_;
  const ControlFlags& flags_;
  app::StopRequest stop_;
  std::unique_ptr<Client> shard_;
  std::unique_ptr<Control> control_;
};

}  // namespace

Exit HoldControl(const ClientFlags& client, const ControlFlags& flags) {
  return ControlSession(client, flags).Run();
}

}  // namespace belfry::cli
