#include "cli/scenario/script.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/spelling.h"
#include "base/utf8.h"
#include "belfry/v1/errors.pb.h"

namespace belfry::cli::scenario {
namespace {

constexpr const char* kDefaultPlayer = "player";

// The words after a step's name, and the folder that paths in them start from.
struct Line {
  Words words;
  std::filesystem::path folder;

  std::vector<std::string> From(size_t first) const {
    const Words rest = words.subspan(first);
    return {rest.begin(), rest.end()};
  }
  std::filesystem::path Path() const { return folder / absl::StrJoin(words, " "); }
};

template <typename Step>
Action ReadTimed(const Line& line) {
  return Step{ReadTime(absl::StrJoin(line.words, " "))};
}

template <typename Step>
Action ReadNamed(const Line& line) {
  return Step{line.words.empty() ? "" : line.words[0]};
}

template <typename Step>
Action ReadTalk(const Line& line) {
  return Step{line.words[0], line.words.size() > 1 ? line.words[1] : kDefaultPlayer};
}

template <typename Step>
Action ReadOptionalFolder(const Line& line) {
  return line.words.empty() ? Step() : Step{line.Path()};
}

Action ReadHour(const Line& line) {
  double hour = 0;
  if (absl::SimpleAtod(line.words[0], &hour) && hour >= 0 && hour <= 24) return SetHour{hour};
  throw UsageError(base::Quoted(line.words[0]) + " is no hour: write a number from 0 to 24");
}

Action ReadControl(const Line& line) {
  ControlRequest request{line.words[0]};
  WordList args(line.words.subspan(1));
  args.Take("allow-talks", request.allow_talks, ReadSwitch);
  args.Finish();
  return request;
}

template <typename End>
std::string ReadLeaseStatus(const std::string& word) {
  std::vector<std::string> statuses = NamesOf<End>();
  statuses.insert(statuses.begin(), kActive);
  return statuses[ReadChoice("outcome", word, statuses)];
}

Action ReadExpectTalk(const Line& line) {
  const Words words = line.words;
  return ExpectTalk{words[0], words.size() > 2 ? words[1] : kDefaultPlayer,
                    ReadLeaseStatus<TalkEnd>(words.back())};
}

std::string ReadReason(const std::string& word) {
  std::vector<std::string> reasons;
  for (int number = 1; v1::ErrorReason_IsValid(number); ++number) {
    reasons.emplace_back(absl::StripPrefix(v1::ErrorReason_Name(number), "ERROR_REASON_"));
  }
  reasons.emplace_back("CONTROL_ENDED");
  return reasons[ReadChoice("reason", absl::AsciiStrToUpper(word), reasons)];
}

// A step's name, usage text, least and greatest number of arguments, and parser.
struct Syntax {
  const char* name;
  const char* arguments;
  size_t fewest;
  size_t most;
  Action (*read)(const Line&);
};

constexpr size_t kAny = SIZE_MAX;

// The steps that ask the shard for a change, which it may refuse.
constexpr Syntax kRequests[] = {
    {"run", "TIME", 1, 2, ReadTimed<RunTo>},
    {"set", "TIME", 1, 2, ReadTimed<SetTime>},
    {"hour", "HOUR", 1, 1, ReadHour},
    {"talk", "NPC [PLAYER]", 1, 2, ReadTalk<BeginTalk>},
    {"end-talk", "NPC [PLAYER]", 1, 2, ReadTalk<EndTalk>},
    {"flag", "NAME on|off", 2, 2,
     [](const Line& line) -> Action { return Flag{line.words[0], ReadSwitch(line.words[1])}; }},
    {"animals", "MARKER [ANIMAL...]", 1, kAny,
     [](const Line& line) -> Action { return SetAnimals{line.words[0], line.From(1)}; }},
    {"reset-animals", "MARKER", 1, 1, ReadNamed<ResetAnimals>},
    {"order", "NPC[,NPC...] MODE [MARKER...] [KEY=VALUE...] [else ...]", 2, kAny,
     [](const Line& line) -> Action { return GiveOrder{ReadOrder(line.words)}; }},
    {"cancel-order", "[ID]", 0, 1, ReadNamed<CancelOrder>},
    {"raid", "KEY=VALUE...", 1, kAny,
     [](const Line& line) -> Action { return StartRaid{ReadRaid(line.words)}; }},
    {"end-raid", "[ID]", 0, 1, ReadNamed<EndRaid>},
    {"control", "NPC [allow-talks=on]", 1, 2, ReadControl},
    {"move", "NPC X,Y[,Z] [SPACE] [facing=DEGREES]", 2, 4,
     [](const Line& line) -> Action { return Move{line.words[0], ReadPose(line.From(1))}; }},
    {"release", "NPC", 1, 1, ReadNamed<Release>},
    {"spawn", "NPC [KEY=VALUE...]", 1, kAny,
     [](const Line& line) -> Action { return ReadNewcomer(line.words); }},
    {"remove", "NPC...", 1, kAny, [](const Line& line) -> Action { return Remove{line.From(0)}; }},
    {"interact", "NPC PLAYER [INTERACTION] [trust=N] [fear=N] [intimacy=N]", 3, 6,
     [](const Line& line) -> Action {
       return ReadInteraction(line.words[0], line.words[1], line.From(2));
     }},
    {"reload", "[DIR]", 0, kAny, ReadOptionalFolder<Reload>},
};

constexpr Syntax kOtherSteps[] = {
    {"world", "DIR", 1, kAny, [](const Line& line) -> Action { return UseWorld{line.Path()}; }},
    {"start", "TIME", 1, 2, ReadTimed<Start>},
    {"restart", "[DIR]", 0, kAny, ReadOptionalFolder<Restart>},
    {"player", "NAME X,Y[,Z] [SPACE]", 2, 3,
     [](const Line& line) -> Action {
       return PlacePlayer{line.words[0], ReadPoint(line.From(1))};
     }},
    {"expect", "NPC KEY=VALUE...", 2, kAny,
     [](const Line& line) -> Action { return Expect{line.words[0], ReadFacts(line.From(1))}; }},
    {"expect-absent", "NPC", 1, 1, ReadNamed<ExpectAbsent>},
    {"expect-talk", "NPC [PLAYER] on|REASON", 2, 3, ReadExpectTalk},
    {"expect-control", "NPC on|REASON", 2, 2,
     [](const Line& line) -> Action {
       return ExpectControl{line.words[0], ReadLeaseStatus<ControlEnd>(line.words[1])};
     }},
    {"expect-scene", "PLAYER [NPC...]", 1, kAny,
     [](const Line& line) -> Action { return ExpectScene{line.words[0], line.From(1)}; }},
    {"expect-relationship", "NPC PLAYER KEY=VALUE...", 3, kAny,
     [](const Line& line) -> Action {
       return ExpectRelationship{line.words[0], line.words[1], ReadRelationshipFacts(line.From(2))};
     }},
    {"expect-time", "TIME", 1, 2, ReadTimed<ExpectTime>},
    {"look", "[NPC]", 0, 1, ReadNamed<Look>},
};

// Reads the step if it is one of `steps`, whose names are otherwise added to `tried`.
std::optional<Action> ReadOneOf(std::span<const Syntax> steps, const Line& whole,
                                std::vector<std::string>& tried) {
  const Line line{whole.words.subspan(1), whole.folder};
  for (const Syntax& step : steps) {
    tried.emplace_back(step.name);
    if (whole.words[0] != step.name) continue;
    if (line.words.size() >= step.fewest && line.words.size() <= step.most) return step.read(line);
    throw UsageError("write " + whole.words[0] + " " + step.arguments);
  }
  return std::nullopt;
}

Step ReadRefusedStep(int number, const Line& line) {
  if (line.words.size() < 3) throw UsageError("write refused REASON STEP...");
  const std::string reason = ReadReason(line.words[1]);
  std::vector<std::string> tried;
  if (auto action = ReadOneOf(kRequests, {line.words.subspan(2), line.folder}, tried)) {
    return {number, *std::move(action), reason};
  }
  NoSuch("step that can be refused", line.words[2], tried);
}

Step ReadStep(int number, const Line& line) {
  std::vector<std::string> tried = {"refused"};
  if (line.words[0] == tried[0]) return ReadRefusedStep(number, line);
  if (auto action = ReadOneOf(kRequests, line, tried)) return {number, *std::move(action)};
  if (auto action = ReadOneOf(kOtherSteps, line, tried)) return {number, *std::move(action)};
  NoSuch("step", line.words[0], tried);
}

}  // namespace

Script ParseScript(const std::string& file, std::string_view text) {
  if (text.starts_with(base::kByteOrderMark)) text.remove_prefix(base::kByteOrderMark.size());
  Script script{file};
  if (text.find('\0') != std::string_view::npos) {
    script.errors.push_back({file, 0, 0, "this is not UTF-8 text; if it is UTF-16, save it again"});
    return script;
  }
  const std::vector<std::string> lines = absl::StrSplit(std::string(text), '\n');
  int number = 0;
  for (const std::string& line : lines) {
    ++number;
    const std::vector<std::string> words = SplitIntoWords(line.substr(0, line.find('#')));
    if (words.empty()) continue;
    try {
      script.steps.push_back(ReadStep(number, {words, std::filesystem::path(file).parent_path()}));
    } catch (const UsageError& fault) {
      script.errors.push_back({file, number, 0, fault.what()});
    }
  }
  if (script.steps.empty() && script.errors.empty()) {
    script.errors.push_back({file, 0, 0, "there are no steps"});
  }
  return script;
}

}  // namespace belfry::cli::scenario
