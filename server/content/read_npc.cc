#include "content/read_npc.h"

#include "content/fields.h"
#include "content/ids.h"
#include "content/limits.h"
#include "content/read_condition.h"
#include "content/read_world.h"

namespace belfry::content {
namespace {

std::vector<VariantDraft> ReadVariants(const Value& list) {
  std::vector<VariantDraft> variants;
  for (const Value& variant : list.AsList(0, kMaxVariants)) {
    const Fields fields(variant, "variant", {"when", "routine"});
    variants.push_back({ReadCondition(fields["when"]), ReadReference(fields.Required("routine"))});
  }
  return variants;
}

}  // namespace

NpcDraft ReadNpc(const Value& document) {
  const Fields fields(document, "npc",
                      {"kind", "id", "name", "routine", "variants", "home", "max_talkers",
                       "travel_hours", "walk_mm_per_minute", "max_talk_seconds", "data"});
  const Name id = ReadId(fields.Required("id"), ContentIdProblem);
  const int64_t max_talkers = fields["max_talkers"].AsInteger(1, kMaxTalkers).value_or(1);
  return {
      .where = document.location(),
      .id = id,
      .name = fields["name"].present() ? ReadId(fields["name"], DisplayNameProblem).text : id.text,
      .routine = ReadReference(fields.Required("routine")),
      .variants = ReadVariants(fields["variants"]),
      .home = ReadReference(fields["home"]),
      .home_left_out = fields.LeftOut("home"),
      .traits = ReadTraits(fields),
      .max_talkers = static_cast<uint32_t>(max_talkers),
      .data = fields["data"].AsData(),
  };
}

}  // namespace belfry::content
