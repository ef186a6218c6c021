#include "content/link/link_flags.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "content/link/chance_keys.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

// All those that are on go in one message of a watch.
constexpr size_t kMaxPublicFlags = 1000;

const FlagDraft* DocumentOfFlag(const Draft& draft, const std::string& name) {
  const auto found = std::ranges::lower_bound(
      draft.flags, name, {}, [](const FlagDraft& flag) -> auto& { return flag.id.text; });
  return found == draft.flags.end() || found->id.text != name ? nullptr : &*found;
}

void RefuseScheduledFlags(const std::vector<Name>& names, const Draft& draft, Report& report) {
  for (const auto& [name, where] : names) {
    const FlagDraft* named = DocumentOfFlag(draft, name);
    if (named == nullptr || !named->has_schedule) continue;
    report.Add(where,
               absl::StrFormat(R"(the clock sets flag %s, and a flag's "when" may name only )"
                               "flags that the game sets; name both where they are used",
                               base::Quoted(name)));
  }
}

void AddPublicFlag(const FlagDraft& written, FlagIndex flag, Report& report, World& world) {
  world.public_flags.push_back(flag);
  if (world.public_flags.size() != kMaxPublicFlags + 1) return;
  report.Add(
      written.id.where,
      absl::StrFormat("at most %d flags may be public, and this is one more", kMaxPublicFlags));
}

void AddFlagSchedule(const FlagDraft& written, FlagIndex flag, Scope& scope, World& world) {
  FlagSchedule schedule{flag, written.from, written.until, LinkCondition(written.when, scope)};
  ChanceKeys::Share(schedule.when.chance, ChanceKeys(world.seed).Line("flag", written.id.text));
  world.flag_schedules.push_back(std::move(schedule));
  if (world.flag_schedules.size() != kMaxFlagSchedules + 1) return;
  scope.report.Add(written.id.where,
                   absl::StrFormat("the clock may set at most %d flags, and this is one more",
                                   kMaxFlagSchedules));
}

}  // namespace

void DeclareFlags(const Draft& draft, VocabularyDraft& vocabulary, Report& report) {
  const std::vector<std::string> listed = TextsOf(vocabulary.flags);
  std::set<std::string_view> declared(listed.begin(), listed.end());
  for (const FlagDraft& flag : draft.flags) {
    if (!declared.insert(flag.id.text).second) continue;
    vocabulary.flags.push_back(flag.id);
    if (vocabulary.flags.size() != kMaxFlags + 1) continue;
    report.Add(
        flag.id.where,
        absl::StrFormat("a world may have at most %d flags, and this is one more", kMaxFlags));
  }
  std::ranges::stable_sort(vocabulary.flags, std::less<>(), &Name::text);
}

void LinkFlags(const Draft& draft, Scope& scope, World& world) {
  world.flags = TextsOf(scope.vocabulary.flags);
  for (FlagIndex flag = 0; flag < world.flags.size(); ++flag) {
    const FlagDraft* written = DocumentOfFlag(draft, world.flags[flag]);
    const Name& id = written != nullptr ? written->id : scope.vocabulary.flags[flag];
    world.flag_sources.push_back(scope.report.SourceOf(id.where));
    if (written == nullptr) continue;
    if (written->is_public) AddPublicFlag(*written, flag, scope.report, world);
    if (!written->has_schedule) continue;
    RefuseScheduledFlags(written->when.flags, draft, scope.report);
    RefuseScheduledFlags(written->when.not_flags, draft, scope.report);
    AddFlagSchedule(*written, flag, scope, world);
  }
}

}  // namespace belfry::content
