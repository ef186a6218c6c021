#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <string>
#include <variant>
#include <vector>

#include "cli/scenario/script.h"
#include "fuzz/diagnostics.h"
#include "fuzz/inputs.h"
#include "fuzz/properties.h"
#include "fuzz/target.h"

namespace belfry::fuzz {
namespace {

namespace scenario = cli::scenario;

// The days on which a step is dated: the first, and the furthest that a clock can show.
constexpr GameTime kDays[] = {GameTime(), GameTime(-base::kTimeLimit), GameTime(base::kTimeLimit)};

void CheckExpiry(const Expiry& expiry) {
  const auto* duration = std::get_if<GameDuration>(&expiry);
  Require(duration == nullptr || *duration >= GameDuration(), "a duration is not negative");
}

void CheckStep(const scenario::GiveOrder& step) {
  for (const GameTime today : kDays) {
    const Order order = step.order(today);
    Require(!order.plans.empty(), "an order has a plan");
    for (const Plan& plan : order.plans) Require(plan.mode != Mode::kUnknown, "a plan has a mode");
    CheckExpiry(order.expiry);
  }
}

void CheckStep(const scenario::StartRaid& step) {
  for (const GameTime today : kDays) {
    const Raid raid = step.raid(today);
    Require(raid.expiry != Expiry(), "a raid ends");
    CheckExpiry(raid.expiry);
  }
}

void CheckStep(const scenario::SetHour& step) {
  Require(step.hour >= 0 && step.hour <= 24, "an hour is from 0 to 24");
}

void CheckStep(const scenario::Expect& step) {
  Require(!step.facts.empty(), "an expectation has a fact");
  for (const scenario::Fact& fact : step.facts) {
    Require(fact.key->read(fact.value) == fact.value, "a fact has one spelling", fact.value);
  }
}

template <typename Step>
void CheckStep(const Step& step) {
  if constexpr (requires { step.time; }) {
    const GameTime time = step.time.On(GameTime());
    const std::string written = base::FormatTime(time);
    const std::optional<base::WrittenTime> again = base::ParseTime(written);
    Require(again && again->On(GameTime()) == time, "a time reads back as it is shown", written);
  }
}

// The numbers of the lines with a word before any comment.
std::vector<int> LinesWithWords(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string plain = absl::StrReplaceAll(
      std::string(text),
      {{"\r\n", "\n"}, {"\r", "\n"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u3000", " "}});
  std::vector<int> lines;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(plain, '\n')) {
    ++number;
    const size_t first = line.find_first_not_of(" \t");
    if (first != absl::string_view::npos && line[first] != '#') lines.push_back(number);
  }
  return lines;
}

bool FeedScenario(std::string_view bytes) {
  const scenario::Script script = scenario::ParseScript("town/day.scenario", bytes);
  Require(!script.steps.empty() || !script.errors.empty(), "there is a step or else an error");
  std::vector<int> lines;
  for (const content::Diagnostic& error : script.errors) {
    CheckDiagnostic(error, bytes);
    if (error.line > 0) lines.push_back(error.line);
  }
  for (const scenario::Step& step : script.steps) {
    std::visit([](const auto& action) { CheckStep(action); }, step.action);
    lines.push_back(step.line);
  }
  std::ranges::sort(lines);
  const bool is_text = bytes.find('\0') == std::string_view::npos;
  Require(!is_text || lines == LinesWithWords(bytes), "each line gives one step or one error");
  return script.errors.empty();
}

Inputs ScenarioSeeds() {
  Inputs seeds = FilesIn("tests/fuzz/seeds/scenario");
  seeds.merge(FilesIn("tests/scenario", ".scenario"));
  return seeds;
}

}  // namespace

const Target kScenario = {FeedScenario, ScenarioSeeds};

}  // namespace belfry::fuzz
