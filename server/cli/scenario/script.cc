#include "cli/scenario/script.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

#include "content/spelling.h"

namespace belfry::cli::scenario {
namespace {

using content::Quoted;
using Words = std::span<const std::string>;

// What is wrong with one line. It never leaves ParseScript.
struct BadLine : std::runtime_error {
  using runtime_error::runtime_error;
};

[[noreturn]] void NoSuch(const std::string& what, const std::string& word,
                         const std::vector<std::string>& valid) {
  content::NearestName nearest(word);
  for (const std::string& name : valid) nearest.Consider(name);
  const std::string hint = nearest.Hint();
  throw BadLine("no " + what + " " + Quoted(word) +
                (hint.empty() ? "; there are " + absl::StrJoin(valid, ", ") : hint));
}

// `word`, if it is the name of a value of the enumeration.
template <typename Enum>
std::string ReadName(const std::string& what, const std::string& word) {
  std::vector<std::string> names;
  for (int i = 1; NameOf(Enum{i}) != NameOf(Enum::kUnknown); ++i)
    names.emplace_back(NameOf(Enum{i}));
  if (std::ranges::find(names, word) == names.end()) NoSuch(what, word, names);
  return word;
}

content::WrittenTime ReadTime(Words words) {
  const std::string text = absl::StrJoin(words, " ");
  if (const std::optional<content::WrittenTime> time = content::ParseTime(text)) return *time;
  throw BadLine(Quoted(text) + " is no time: write " + std::string(content::kTimeSyntax));
}

Action ReadHour(Words words) {
  double hour = 0;
  if (absl::SimpleAtod(words[0], &hour) && hour >= 0 && hour <= 24) return SetHour{hour};
  throw BadLine(Quoted(words[0]) + " is no hour: write a number from 0 to 24");
}

Point ReadPoint(const std::string& word, size_t most_parts) {
  const std::vector<std::string> parts = absl::StrSplit(word, ',');
  std::array<int32_t, 3> mm{};
  bool ok = parts.size() >= 2 && parts.size() <= most_parts;
  for (size_t i = 0; ok && i < parts.size(); ++i) ok = absl::SimpleAtoi(parts[i], &mm[i]);
  if (!ok) throw BadLine(Quoted(word) + " is no point: write X,Y in whole millimetres");
  return {mm[0], mm[1], mm[2]};
}

Action ReadPlayer(Words words) {
  PlacePlayer step{words[0], ReadPoint(words[1], 3)};
  if (words.size() > 2) step.position.space = words[2];
  return step;
}

template <typename Value>
void SetOnce(const std::string& key, std::optional<Value>& field, Value value) {
  if (field) throw BadLine(key + " is given twice");
  field = std::move(value);
}

Action ReadExpect(Words words) {
  Expect step{words[0]};
  for (const std::string& word : words.subspan(1)) {
    const size_t equals = word.find('=');
    if (equals == std::string::npos) throw BadLine(Quoted(word) + " is not KEY=VALUE");
    const std::string key = word.substr(0, equals);
    const std::string value = word.substr(equals + 1);
    if (key == "state") {
      SetOnce(key, step.state, ReadName<State>("state", value));
    } else if (key == "mode") {
      SetOnce(key, step.mode, ReadName<Mode>("mode", value));
    } else if (key == "place" || key == "to") {
      SetOnce(key, key == "to" ? step.to : step.place, value);
    } else if (key == "near") {
      SetOnce(key, step.near, ReadPoint(value, 2));
    } else {
      NoSuch("key", key, {"state", "place", "to", "mode", "near"});
    }
  }
  return step;
}

template <typename Step>
Action ReadTimed(Words words) {
  return Step{ReadTime(words)};
}

template <typename Step>
Action ReadTalk(Words words) {
  return Step{words[0], words.size() > 1 ? words[1] : "player"};
}

struct Syntax {
  const char* name;
  const char* arguments;
  size_t fewest;
  size_t most;
  Action (*read)(Words);
};

constexpr Syntax kSteps[] = {
    {"world", "DIR", 1, SIZE_MAX,
     [](Words w) -> Action { return UseWorld{absl::StrJoin(w, " ")}; }},
    {"start", "TIME", 1, 2, ReadTimed<Start>},
    {"run", "TIME", 1, 2, ReadTimed<RunTo>},
    {"set", "TIME", 1, 2, ReadTimed<SetTime>},
    {"hour", "HOUR", 1, 1, ReadHour},
    {"talk", "NPC [PLAYER]", 1, 2, ReadTalk<BeginTalk>},
    {"end-talk", "NPC [PLAYER]", 1, 2, ReadTalk<EndTalk>},
    {"player", "NAME X,Y[,Z] [SPACE]", 2, 3, ReadPlayer},
    {"restart", "alone", 0, 0, [](Words) -> Action { return Restart{}; }},
    {"expect", "NPC KEY=VALUE...", 2, SIZE_MAX, ReadExpect},
    {"expect-time", "TIME", 1, 2, ReadTimed<ExpectTime>},
    {"look", "[NPC]", 0, 1, [](Words w) -> Action { return Look{w.empty() ? "" : w[0]}; }},
};

Action ReadStep(const std::string& name, Words words) {
  std::vector<std::string> names;
  for (const Syntax& step : kSteps) {
    names.emplace_back(step.name);
    if (name != step.name) continue;
    if (words.size() >= step.fewest && words.size() <= step.most) return step.read(words);
    throw BadLine("write " + name + " " + step.arguments);
  }
  NoSuch("step", name, names);
}

}  // namespace

Script ParseScript(const std::string& file, std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  Script script{file};
  if (text.find('\0') != std::string_view::npos) {
    script.errors.push_back({file, 0, 0, "this is not UTF-8 text; if it is UTF-16, save it again"});
    return script;
  }
  const std::vector<std::string> lines = absl::StrSplit(std::string(text), '\n');
  int number = 0;
  for (const std::string& line : lines) {
    ++number;
    const std::vector<std::string> words =
        absl::StrSplit(line.substr(0, line.find('#')), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty()) continue;
    try {
      script.steps.push_back({number, ReadStep(words[0], Words(words).subspan(1))});
    } catch (const BadLine& fault) {
      script.errors.push_back({file, number, 0, fault.what()});
    }
  }
  if (script.steps.empty() && script.errors.empty()) {
    script.errors.push_back({file, 0, 0, "there are no steps"});
  }
  return script;
}

}  // namespace belfry::cli::scenario
