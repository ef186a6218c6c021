#include "content/link/scope.h"

#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include "base/spelling.h"
#include "content/link/weekdays.h"

namespace belfry::content {
namespace {

std::string ExpectedOneOf(const std::vector<Name>& names) {
  return " (expected one of: " + absl::StrJoin(TextsOf(names), ", ") + ")";
}

}  // namespace

Scope::Scope(const VocabularyDraft& declared, const UnparsedContent& unread, Report& errors)
    : vocabulary(declared),
      report(errors),
      markers("marker", unread, report),
      routines("routine", unread, report),
      npcs("npc", unread, report),
      crowds("crowd", unread, report),
      interactions("interaction", unread, report),
      rooms("room", unread, report),
      unread_flags_(unread),
      weekday_names_(TextsOf(declared.weekdays)),
      seasons_("season", unread_vocabulary_, report, ExpectedOneOf(declared.seasons)),
      weekdays_("weekday", unread_vocabulary_, report, ExpectedOneOf(declared.weekdays)),
      flags_("flag", unread_flags_, report, R"(; add it to the world's "flags")") {
  if (!declared.understood) {
    unread_vocabulary_.AddUnknown();
    unread_flags_.AddUnknown();
  }
  for (const Name& season : declared.seasons) seasons_.Define(season);
  for (const Name& weekday : declared.weekdays) weekdays_.Define(weekday);
  for (const Name& flag : declared.flags) flags_.Define(flag);
}

std::optional<uint32_t> Scope::Resolve(Kind kind, const Name& name) {
  switch (kind) {
    case Kind::kMarker:
      if (markers.IsDefined(name.text) || !rooms.IsDefined(name.text)) return markers.Resolve(name);
      report.Add(name.where,
                 absl::Substitute(R"($0 is a room, and a place is a marker; to wander in it, )"
                                  R"(write "room": $0)",
                                  base::Quoted(name.text)));
      return std::nullopt;
    case Kind::kRoom:
      return rooms.Resolve(name);
    case Kind::kSeason:
      return seasons_.Resolve(name);
    case Kind::kWeekday:
      return weekdays_.Resolve(Name{SpellWeekday(name.text, weekday_names_), name.where});
    case Kind::kFlag:
      return flags_.Resolve(name);
  }
  return std::nullopt;
}

std::optional<int> Scope::DaysPerSeason() const {
  return vocabulary.understood ? std::optional(vocabulary.days_per_season) : std::nullopt;
}

}  // namespace belfry::content
