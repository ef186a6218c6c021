#include "cli/scenario/facts.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>

#include "base/time.h"
#include "cli/format/text.h"
#include "cli/parse/word_list.h"

namespace belfry::cli::scenario {
namespace {

using Names = Fact::Names;
using Text = const std::string&;
using Report = const NpcReport&;

constexpr double kNearMm = 100;

std::string InAnyOrder(std::vector<std::string> names) {
  std::ranges::sort(names);
  return absl::StrJoin(names, ",");
}

std::string AsWritten(Text value) { return value; }
std::string AsList(Text value) { return InAnyOrder(ReadList(value)); }
std::string AsSeat(Text value) { return value.empty() ? "" : std::to_string(ReadInteger(value)); }
std::string AsDegrees(Text value) { return std::to_string((ReadInteger(value) % 360 + 360) % 360); }
std::string AsNumber(Text value) { return std::to_string(ReadInteger(value)); }
std::string AsSwitch(Text value) { return OnOrOff(ReadSwitch(value)); }
// "at ease" may be written at,ease.
std::string AsDemeanour(Text words) {
  return absl::StrReplaceAll(words, {{", ", ","}, {" ", ","}});
}
// It needs no warning about its unit, since a failed expectation shows both points.
Point ReadNear(Text value) {
  return ReadFlatPoint(value, [](Text) {});
}
std::string AsPoint(Text value) {
  const Point point = ReadNear(value);
  return absl::StrCat(point.x, ",", point.y);
}

// It stays as written, since a time with no day depends on the clock.
std::string AsTime(Text value) {
  if (!value.empty()) ReadTime(value);
  return value;
}

template <typename Enum>
std::string AsName(Text what, Text value) {
  return std::string(NameOf(ReadName<Enum>(what, value)));
}

template <auto field>
std::string FindField(Report report) {
  const auto& value = report.npc.*field;
  if constexpr (requires { NameOf(value); }) {
    return std::string(NameOf(value));
  } else if constexpr (requires { InAnyOrder(value); }) {
    return InAnyOrder(value);
  } else {
    return value;
  }
}

std::string FindSeat(Report report) {
  const std::optional<uint32_t> seat = report.npc.seat;
  return seat ? std::to_string(*seat) : "";
}

bool IsNear(Text wanted, Report report) {
  const Point near = ReadNear(wanted);
  const Point& at = report.npc.last_position;
  return std::hypot(1.0 * at.x - near.x, 1.0 * at.y - near.y) <= kNearMm;
}

std::string FindUntil(Report report) {
  const std::optional<GameTime> until = report.npc.until;
  return until ? base::FormatTime(*until) : "";
}

bool IsUntil(Text wanted, Report report) {
  if (wanted.empty()) return !report.npc.until;
  return report.npc.until == ReadTime(wanted).On(report.clock.time);
}

constexpr Fact::Key kKeys[] = {
    {"state", [](Text v) { return AsName<State>("state", v); }, FindField<&Npc::state>},
    {"driver", [](Text v) { return AsName<Driver>("driver", v); }, FindField<&Npc::driver>},
    {"driver-id", AsWritten, FindField<&Npc::driver_id>},
    {"routine", AsWritten, [](Report r) { return r.routine_id; }},
    {"place", AsWritten, FindField<&Npc::place>, Names::kMarker},
    {"to", AsWritten, FindField<&Npc::to>, Names::kMarker},
    {"mode", [](Text v) { return AsName<Mode>("mode", v); }, FindField<&Npc::mode>},
    {"talk", [](Text v) { return AsName<TalkPolicy>("talk", v); }, FindField<&Npc::talk>},
    {"near",
     AsPoint,
     [](Report r) { return ToText(r.npc.last_position); },
     {},
     IsNear,
     ValueType::kLengths},
    {"space", AsWritten, [](Report r) { return r.npc.last_position.space; }, Names::kSpace},
    {"room", AsWritten, FindField<&Npc::last_room>, Names::kRoom},
    {"demeanour", AsDemeanour, [](Report r) { return AsDemeanour(r.npc.demeanour); }},
    {"seat", AsSeat, FindSeat},
    {"facing", AsDegrees, [](Report r) { return std::to_string(r.npc.facing_deg); }},
    {"partners", AsList, FindField<&Npc::partners>, Names::kNpcs},
    {"animations", AsList, FindField<&Npc::animations>},
    {"topics", AsList, FindField<&Npc::topics>},
    {"animals", AsList, FindField<&Npc::animals>},
    {"leader", AsWritten, FindField<&Npc::leader_id>, Names::kNpcs},
    {"away", AsSwitch, [](Report r) { return OnOrOff(r.npc.away); }},
    {"until", AsTime, FindUntil, {}, IsUntil, ValueType::kTime},
};

template <auto scale>
std::string FindScale(const Relationship& relationship) {
  return std::to_string(relationship.feelings.*scale);
}

constexpr RelationshipFact::Key kRelationshipKeys[] = {
    {"trust", AsNumber, FindScale<&Feelings::trust>},
    {"fear", AsNumber, FindScale<&Feelings::fear>},
    {"intimacy", AsNumber, FindScale<&Feelings::intimacy>},
    {"demeanour", AsDemeanour, [](const Relationship& r) { return AsDemeanour(r.demeanour); }},
};

template <auto trait>
std::string FindTrait(const FlagStatus& flag) {
  return OnOrOff(flag.*trait);
}

constexpr FlagFact::Key kFlagKeys[] = {
    {"scheduled", AsSwitch, FindTrait<&FlagStatus::scheduled>},
    {"overridden", AsSwitch, FindTrait<&FlagStatus::overridden>},
    {"public", AsSwitch, FindTrait<&FlagStatus::is_public>},
};

template <typename Kind>
std::vector<Kind> ReadFactsWith(std::span<const typename Kind::Key> keys, Words words) {
  std::vector<Kind> facts;
  WordList args(words);
  for (const auto& key : keys) {
    if (const auto value = args.Take(key.name, key.type)) facts.push_back({&key, key.read(*value)});
  }
  args.Finish();
  return facts;
}

}  // namespace

bool Fact::HoldsOf(const NpcReport& report) const {
  return key->agree != nullptr ? key->agree(value, report) : value == key->find(report);
}

std::vector<Fact> ReadFacts(Words words) { return ReadFactsWith<Fact>(kKeys, words); }

std::vector<RelationshipFact> ReadRelationshipFacts(Words words) {
  return ReadFactsWith<RelationshipFact>(kRelationshipKeys, words);
}

std::vector<FlagFact> ReadFlagFacts(Words words) {
  return ReadFactsWith<FlagFact>(kFlagKeys, words);
}

}  // namespace belfry::cli::scenario
