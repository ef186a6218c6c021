#include "content/json/read_npc.h"

#include "content/json/fields.h"
#include "content/json/ids.h"
#include "content/json/read_condition.h"
#include "content/json/read_feelings.h"
#include "content/json/read_world.h"
#include "content/model/limits.h"
#include "content/model/person.h"

namespace belfry::content {
namespace {

std::vector<VariantDraft> ReadVariants(const Value& list) {
  std::vector<VariantDraft> variants;
  for (const Value& variant : list.AsList(0, kMaxVariants)) {
    const Fields fields(variant, "variant", {"when", "routine"});
    variants.push_back({variant.location(), ReadCondition(fields["when"]),
                        ReadReference(fields.Required("routine"))});
  }
  return variants;
}

// The fields that an NPC and a crowd both have.
NpcDraft ReadCharacter(const Value& document, const Fields& fields) {
  const int64_t max_talkers = fields["max_talkers"].AsInteger(1, kMaxTalkers).value_or(1);
  return {
      .where = document.location(),
      .id = ReadId(fields.Required("id"), ContentIdProblem),
      .name = ReadId(fields["name"], DisplayNameProblem).text,
      .variants = ReadVariants(fields["variants"]),
      .traits = ReadTraits(fields),
      .max_talkers = static_cast<uint32_t>(max_talkers),
      .relationship = ReadRelationship(fields["relationship"]),
      .data = fields["data"].AsData(),
  };
}

}  // namespace

NpcDraft ReadNpc(const Value& document) {
  const Fields fields(
      document, "npc",
      {"kind", "id", "name", "routine", "variants", "home", "max_talkers", "relationship",
       "travel_hours", "walk_mm_per_minute", "max_talk_seconds", "data"});
  NpcDraft npc = ReadCharacter(document, fields);
  npc.routine = ReadReference(fields.Required("routine"));
  npc.home = ReadReference(fields["home"]);
  npc.home_left_out = fields.LeftOut("home");
  return npc;
}

CrowdDraft ReadCrowd(const Value& document) {
  const Fields fields(document, "crowd",
                      {"kind", "id", "name", "count", "routines", "homes", "spread_minutes",
                       "variants", "max_talkers", "relationship", "travel_hours",
                       "walk_mm_per_minute", "max_talk_seconds", "data"});
  const Value count = fields.Required("count");
  const Value routines = fields.Required("routines");
  const Value homes = fields["homes"];
  CrowdDraft crowd{
      .members = ReadCharacter(document, fields),
      .count = static_cast<uint32_t>(count.AsInteger(0, kMaxPopulation).value_or(0)),
      .count_where = count.present() ? count.location() : document.location(),
      .routines = ReadReferences(routines),
      .homes = ReadReferences(homes),
      .spread = fields["spread_minutes"].AsDuration(0, kMaxSpread).value_or(GameDuration()),
  };
  if (routines.is_list() && routines.IsNothing()) routines.Refuse("must name at least one routine");
  crowd.members.home_left_out = fields.LeftOut("homes") || (homes.is_list() && homes.IsNothing());

  const std::string last_id = ToString({crowd.members.id.text, crowd.count});
  if (fields["id"].present() && !fields["id"].HasErrors() && !ContentIdProblem(last_id).empty()) {
    fields["id"].Error("this id is too long to have a member's number added to it");
  }
  return crowd;
}

}  // namespace belfry::content
