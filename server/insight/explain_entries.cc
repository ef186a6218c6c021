#include "insight/explain_entries.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "insight/wording.h"

namespace belfry::insight {
namespace {

struct JudgedEntry {
  const content::Entry* entry = nullptr;
  v1::Outcome outcome = v1::OUTCOME_UNSPECIFIED;
  std::string reason;
};

void JudgeVariants(const sim::ScheduleContext& context, sim::NpcIndex npc,
                   const content::Date& date, v1::ExplainNpcResponse& out) {
  const sim::World& world = context.world();
  const sim::Person& person = context.roster()[npc];
  const std::vector<content::Variant>& variants = person.traits().variants;
  const std::span<const content::Source> sources = person.character().variant_sources;
  const size_t winner = sim::Agenda(context, npc).VariantOn(date);
  const auto outcome = [&](size_t i) {
    return i < winner ? v1::OUTCOME_FAILED : i == winner ? v1::OUTCOME_WON : v1::OUTCOME_OUTRANKED;
  };
  for (size_t i = 0; i < variants.size(); ++i) {
    *out.add_variants() =
        MakeVerdict(world, world.routines[variants[i].routine].id,
                    i < sources.size() ? sources[i] : content::Source(), outcome(i),
                    i < winner ? WhyNot(context, variants[i].when, date) : "");
  }
  *out.add_variants() =
      MakeVerdict(world, world.routines[person.routine()].id, person.character().source,
                  outcome(variants.size()), "its usual routine");
}

std::string ShiftInWords(base::GameDuration shift) {
  return InWords(std::chrono::abs(shift)) + (shift.count() < 0 ? " earlier" : " later");
}

// Why an entry does not start when it says, if it does not, and what comes of its `until`.
std::string TimesInWords(const sim::World& world, const sim::Person& npc,
                         const sim::Occurrence& occurrence, const sim::Task& task) {
  const content::Entry& entry = occurrence.written();
  const base::GameDuration shift = world.routines[task.routine].ShiftIn(task.date.season);
  const base::GameDuration variation =
      task.start - (occurrence.day->midnight() + entry.start + shift + npc.delay());
  std::vector<std::string> words;
  if (shift.count() != 0)
    words.push_back(ShiftInWords(shift) + " in " + world.calendar.seasons[task.date.season]);
  if (npc.delay().count() != 0)
    words.push_back(ShiftInWords(npc.delay()) + " by its crowd's spread");
  if (variation.count() != 0) words.push_back(ShiftInWords(variation) + " by the day's variation");
  if (task.until != base::kNever) {
    words.push_back("until " + ToTheSecond(task.until));
  } else if (entry.until) {
    words.emplace_back("its until is ignored, since the next entry starts first");
  }
  return absl::StrJoin(words, ", and ");
}

std::vector<JudgedEntry> JudgeEntries(const sim::ScheduleContext& context, sim::NpcIndex npc,
                                      const sim::Task& task) {
  const sim::World& world = context.world();
  const sim::Occurrence occurrence = sim::Agenda(context, npc).InForceAt(task.start);
  const content::Entry& winner = occurrence.written();
  const content::Entry* before = nullptr;  // The last that applies.
  std::vector<JudgedEntry> judged;
  for (const content::Entry& entry : world.routines[task.routine].entries) {
    if (!content::Allows(entry.seasons, task.date.season) ||
        !context.HoldsFor(npc, entry.when, task.date)) {
      judged.push_back({&entry, v1::OUTCOME_FAILED, WhyNot(context, entry, task.date)});
    } else if (before != nullptr && before->start == entry.start) {
      judged.push_back({&entry, v1::OUTCOME_OUTRANKED, "one for the same minute comes first"});
    } else if (&entry == &winner) {
      judged.push_back(
          {&entry, v1::OUTCOME_WON, TimesInWords(world, context.roster()[npc], occurrence, task)});
      before = &entry;
    } else {
      judged.push_back(
          {&entry, entry.start < winner.start ? v1::OUTCOME_OVER : v1::OUTCOME_TO_COME, ""});
      before = &entry;
    }
  }
  return judged;
}

// One list for each entry as it is written, in order of first start.
std::vector<std::vector<JudgedEntry>> GroupRepetitions(std::vector<JudgedEntry> judged) {
  std::vector<std::vector<JudgedEntry>> groups;
  std::map<std::tuple<int64_t, int64_t, int64_t>, size_t> by_source;
  for (JudgedEntry& each : judged) {
    const content::Source& source = each.entry->source;
    size_t group = groups.size();
    if (each.entry->repeats)
      group = by_source.try_emplace({source.file, source.line, source.column}, group).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(std::move(each));
  }
  return groups;
}

// The repetition that says most: the one that has won, or else the next to come.
const JudgedEntry& MostTellingOf(std::span<const JudgedEntry> repetitions) {
  for (const v1::Outcome outcome : {v1::OUTCOME_WON, v1::OUTCOME_TO_COME, v1::OUTCOME_OVER}) {
    const auto found = std::ranges::find(repetitions, outcome, &JudgedEntry::outcome);
    if (found != repetitions.end()) return *found;
  }
  return repetitions.front();
}

v1::Verdict VerdictOnRepetitions(const sim::World& world, std::span<const JudgedEntry> all) {
  const JudgedEntry& shown = MostTellingOf(all);
  std::vector<std::string> words;
  if (shown.outcome == v1::OUTCOME_WON) words.push_back("the one at " + InWords(*shown.entry));
  if (shown.outcome == v1::OUTCOME_TO_COME) words.push_back("next at " + InWords(*shown.entry));
  if (!shown.reason.empty()) words.push_back(shown.reason);
  const auto failed = std::ranges::find(all, v1::OUTCOME_FAILED, &JudgedEntry::outcome);
  if (failed != all.end() && shown.outcome != v1::OUTCOME_FAILED) {
    words.push_back(absl::StrCat("not ",
                                 std::ranges::count(all, v1::OUTCOME_FAILED, &JudgedEntry::outcome),
                                 " of them, since ", failed->reason));
  }
  return MakeVerdict(world,
                     absl::StrFormat("%s to %s, %d times", InWords(*all.front().entry),
                                     InWords(*all.back().entry), all.size()),
                     shown.entry->source, shown.outcome, absl::StrJoin(words, "; "));
}

}  // namespace

void ExplainEntries(const sim::ScheduleContext& context, sim::NpcIndex npc, const sim::Task& task,
                    v1::ExplainNpcResponse& out) {
  JudgeVariants(context, npc, task.date, out);
  for (const std::vector<JudgedEntry>& group : GroupRepetitions(JudgeEntries(context, npc, task))) {
    const auto& [entry, outcome, reason] = group.front();
    *out.add_entries() = group.size() > 1 ? VerdictOnRepetitions(context.world(), group)
                                          : MakeVerdict(context.world(), InWords(*entry),
                                                        entry->source, outcome, reason);
  }
}

}  // namespace belfry::insight
