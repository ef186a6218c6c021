#include "cli/scenario/script.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/keyword.h"
#include "base/utf8.h"
#include "base/white_space.h"
#include "belfry/v1/errors.pb.h"
#include "cli/parse/lengths.h"
#include "cli/parse/line.h"
#include "cli/parse/path.h"
#include "content/warning_codes.h"

namespace belfry::cli::scenario {
namespace {

constexpr const char* kDefaultPlayer = "player";

// What follows a step's name, and the folder that a path in it starts from.
struct Line {
  std::string_view text;
  std::vector<std::string> words;
  std::filesystem::path folder;
  WarningSink warn;

  std::vector<std::string> From(size_t first) const {
    const Words rest = Words(words).subspan(first);
    return {rest.begin(), rest.end()};
  }
  // Ids, with spaces or commas between.
  std::vector<std::string> IdsFrom(size_t first) const {
    return ReadList(absl::StrJoin(From(first), ","));
  }
  std::filesystem::path Path() const { return folder / ReadPath(words); }
};

// Removes a step's name or a reason from the start of `text`, with any = or : after it.
std::string TakeName(std::string_view& text) {
  base::SkipSpace(text);
  std::string name;
  for (; !text.empty() && !base::SkipSpace(text); text.remove_prefix(1)) {
    if (!name.empty() && (text.front() == '=' || text.front() == ':')) break;
    name += text.front();
  }
  if (text.starts_with('=') || text.starts_with(':')) text.remove_prefix(1);
  return name;
}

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

// NAME on, or NAME=on.
std::vector<std::string> NameAndValue(Words words) {
  return absl::StrSplit(absl::StrJoin(words, " "), absl::ByAnyChar(" ="), absl::SkipEmpty());
}

Action ReadFlag(const Line& line) {
  const std::vector<std::string> parts = NameAndValue(line.words);
  if (parts.size() != 2) throw UsageError("write flag NAME on|off|reset");
  return ReadFlagChange(parts[0], parts[1]);
}

Action ReadExpectFlag(const Line& line) {
  const Words words = line.words;
  for (size_t count = 1; count <= words.size(); ++count) {
    const std::vector<std::string> parts = NameAndValue(words.first(count));
    if (parts.size() != 2) continue;
    return ExpectFlag{{parts[0], ReadSwitch(parts[1])}, ReadFlagFacts(words.subspan(count))};
  }
  throw UsageError("write expect-flag NAME on|off [KEY=VALUE...]");
}

Action ReadControl(const Line& line) {
  ControlRequest request{line.words[0]};
  WordList args(line.From(1));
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
  return reasons[ReadChoice("reason", word, reasons)];
}

// A step's name, usage text, least and greatest number of arguments, and parser.
struct Syntax {
  const char* name;
  const char* arguments;
  size_t fewest;
  size_t most;
  Action (*read)(const Line&);
  // How many arguments at the start are plain words. A player's id or a path may have = or a comma.
  size_t plain = 0;
};

constexpr size_t kAny = SIZE_MAX;

// The steps that ask the shard for a change, which it may refuse.
constexpr Syntax kRequests[] = {
    {"run", "TIME", 1, kAny, ReadTimed<RunTo>},
    {"set", "TIME", 1, kAny, ReadTimed<SetTime>},
    {"hour", "HOUR", 1, kAny,
     [](const Line& line) -> Action { return SetHour{ReadHour(absl::StrJoin(line.words, " "))}; }},
    {"talk", "NPC [PLAYER]", 1, 2, ReadTalk<BeginTalk>, kAny},
    {"end-talk", "NPC [PLAYER]", 1, 2, ReadTalk<EndTalk>, kAny},
    {"flag", "NAME on|off|reset", 1, 3, ReadFlag},
    {"animals", "MARKER [ANIMAL...]", 1, kAny,
     [](const Line& line) -> Action { return SetAnimals{line.words[0], line.IdsFrom(1)}; }},
    {"reset-animals", "MARKER", 1, 1, ReadNamed<ResetAnimals>},
    {"order", "NPC[,NPC...] MODE [MARKER...] [KEY=VALUE...] [else ...]", 2, kAny,
     [](const Line& line) -> Action { return GiveOrder{ReadOrder(line.words, line.warn)}; }},
    {"cancel-order", "[ID]", 0, 1, ReadNamed<CancelOrder>, kAny},
    {"raid", "KEY=VALUE...", 1, kAny,
     [](const Line& line) -> Action { return StartRaid{ReadRaid(line.words, line.warn)}; }},
    {"end-raid", "[ID]", 0, 1, ReadNamed<EndRaid>, kAny},
    {"control", "NPC [allow-talks=on]", 1, 2, ReadControl},
    {"move", "NPC X,Y[,Z] [SPACE] [facing=DEGREES]", 2, kAny,
     [](const Line& line) -> Action {
       return Move{line.words[0], ReadPose(line.From(1), line.warn)};
     }},
    {"release", "NPC", 1, 1, ReadNamed<Release>},
    {"spawn", "NPC [KEY=VALUE...]", 1, kAny,
     [](const Line& line) -> Action { return ReadNewcomer(line.words, line.warn); }},
    {"remove", "NPC... [for=DURATION|until=TIME]", 1, kAny,
     [](const Line& line) -> Action { return Remove{ReadRemoval(line.words)}; }},
    {"interact", "NPC PLAYER [INTERACTION] [trust=N] [fear=N] [intimacy=N]", 3, 6,
     [](const Line& line) -> Action {
       return ReadInteraction(line.words[0], line.words[1], line.From(2));
     },
     2},
    {"reload", "[DIR]", 0, kAny, ReadOptionalFolder<Reload>, kAny},
};

constexpr Syntax kOtherSteps[] = {
    {"world", "DIR", 1, kAny, [](const Line& line) -> Action { return UseWorld{line.Path()}; },
     kAny},
    {"start", "TIME", 1, kAny, ReadTimed<Start>},
    {"restart", "[DIR]", 0, kAny, ReadOptionalFolder<Restart>, kAny},
    {"player", "NAME X,Y[,Z] [SPACE]", 2, kAny,
     [](const Line& line) -> Action {
       return PlacePlayer{line.words[0], ReadPoint(line.From(1), line.warn)};
     },
     1},
    {"expect", "NPC KEY=VALUE...", 2, kAny,
     [](const Line& line) -> Action { return Expect{line.words[0], ReadFacts(line.From(1))}; }},
    {"expect-absent", "NPC", 1, 1, ReadNamed<ExpectAbsent>},
    {"expect-talk", "NPC [PLAYER] on|REASON", 2, 3, ReadExpectTalk, kAny},
    {"expect-control", "NPC on|REASON", 2, 2,
     [](const Line& line) -> Action {
       return ExpectControl{line.words[0], ReadLeaseStatus<ControlEnd>(line.words[1])};
     }},
    {"expect-scene", "PLAYER [NPC...]", 1, kAny,
     [](const Line& line) -> Action { return ExpectScene{line.words[0], line.IdsFrom(1)}; }, 1},
    {"expect-relationship", "NPC PLAYER KEY=VALUE...", 3, kAny,
     [](const Line& line) -> Action {
       return ExpectRelationship{line.words[0], line.words[1], ReadRelationshipFacts(line.From(2))};
     },
     2},
    {"expect-flag", "NAME on|off [KEY=VALUE...]", 1, kAny, ReadExpectFlag},
    {"expect-public-flags", "[NAME...]", 0, kAny,
     [](const Line& line) -> Action { return ExpectPublicFlags{line.IdsFrom(0)}; }},
    {"expect-time", "TIME", 1, kAny, ReadTimed<ExpectTime>},
    {"look", "[NPC]", 0, 1, ReadNamed<Look>},
};

// Reads the step if it is one of `steps`, whose names are otherwise added to `tried`.
std::optional<Action> ReadOneOf(std::span<const Syntax> steps, const std::string& name, Line line,
                                std::vector<std::string>& tried) {
  for (const Syntax& step : steps) {
    tried.emplace_back(step.name);
    if (!base::IsKeyword(name, step.name)) continue;
    line.words = SplitIntoWords(line.text, step.plain);
    if (line.words.size() >= step.fewest && line.words.size() <= step.most) return step.read(line);
    throw UsageError("write " + tried.back() + " " + step.arguments);
  }
  return std::nullopt;
}

Step ReadRefusedStep(int number, Line line) {
  if (SplitIntoWords(line.text, kAny).size() < 2) throw UsageError("write refused REASON STEP...");
  const std::string reason = ReadReason(TakeName(line.text));
  const std::string name = TakeName(line.text);
  std::vector<std::string> tried;
  if (auto action = ReadOneOf(kRequests, name, line, tried)) {
    return {number, *std::move(action), reason};
  }
  NoSuch("step that can be refused", name, tried);
}

Step ReadStep(int number, Line line) {
  const std::string name = TakeName(line.text);
  std::vector<std::string> tried = {"refused"};
  if (base::IsKeyword(name, tried[0])) return ReadRefusedStep(number, line);
  if (auto action = ReadOneOf(kRequests, name, line, tried)) return {number, *std::move(action)};
  if (auto action = ReadOneOf(kOtherSteps, name, line, tried)) return {number, *std::move(action)};
  if (name.starts_with("//")) throw UsageError("a comment starts with #");
  NoSuch("step", name, tried);
}

// For a line that could not be read, perhaps as a comment was taken for part of it.
const char* CommentHint(std::string_view line) {
  const size_t mark = line.find('#');
  if (mark != std::string_view::npos && !absl::ascii_isspace(line[mark - 1])) {
    return "; a # starts a comment only after a space";
  }
  return line.find(" //") < mark ? "; a comment starts with #" : "";
}

}  // namespace

Script ParseScript(const std::string& file, std::string_view text) {
  if (text.starts_with(base::kByteOrderMark)) text.remove_prefix(base::kByteOrderMark.size());
  Script script{file};
  if (text.find('\0') != std::string_view::npos) {
    script.errors.push_back({file, 0, 0, "this has a NUL byte, as UTF-16 does; save it as UTF-8"});
    return script;
  }
  const std::vector<std::string> lines = absl::StrSplit(
      absl::StrReplaceAll(std::string(text), {{"\r\n", "\n"}}), absl::ByAnyChar("\r\n"));
  int number = 0;
  for (std::string_view line : lines) {
    ++number;
    base::SkipSpace(line);
    if (line.empty() || line.starts_with('#')) continue;
    const auto warn = [&](const std::string& message) {
      script.warnings.push_back(
          {file, number, 0, message, content::Severity::kWarning, content::kUnits});
    };
    try {
      script.steps.push_back(ReadStep(
          number,
          {.text = line, .folder = std::filesystem::path(file).parent_path(), .warn = warn}));
    } catch (const UsageError& fault) {
      script.errors.push_back({file, number, 0, std::string(fault.what()) + CommentHint(line)});
    }
  }
  if (script.steps.empty() && script.errors.empty()) {
    script.errors.push_back({file, 0, 0, "there are no steps"});
  }
  return script;
}

}  // namespace belfry::cli::scenario
