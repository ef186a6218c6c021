#include "codec/decode_directions.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "base/spelling.h"
#include "codec/decode_plan.h"
#include "content/link/chance_keys.h"
#include "content/model/leaders.h"
#include "content/model/limits.h"
#include "content/model/person.h"
#include "content/model/zones.h"
#include "sim/schedule/schedule_context.h"

namespace belfry::codec {
namespace {

using std::chrono::milliseconds;

content::Traits ReadTraits(RequestReader& read, const std::string& field, const v1::Newcomer& npc) {
  content::Traits traits = read.world().default_traits;
  if (npc.has_travel_ms()) {
    traits.travel = milliseconds(read.Between(field + ".travel_ms", npc.travel_ms(), 0,
                                              milliseconds(content::kMaxTravel).count()));
    traits.walk_mm_per_minute.reset();
  }
  if (npc.has_walk_mm_per_minute()) {
    traits.walk_mm_per_minute =
        read.Between(field + ".walk_mm_per_minute", npc.walk_mm_per_minute(),
                     content::kMinWalkMmPerMinute, content::kMaxWalkMmPerMinute);
  }
  if (npc.has_max_talk_ms()) {
    traits.max_talk = milliseconds(read.Between(field + ".max_talk_ms", npc.max_talk_ms(), 1,
                                                milliseconds(content::kMaxTalk).count()));
  }
  if (npc.max_talkers() != 0) {
    traits.max_talkers =
        read.Between(field + ".max_talkers", npc.max_talkers(), 1, content::kMaxTalkers);
  }
  traits.relationship =
      read.Feelings(field + ".relationship", npc.relationship(), 0, content::kTopOfScale);
  traits.data = read.Data(field + ".data_json", npc.data_json());
  read.Count(field + ".variants", npc.variants_size(), 0, content::kMaxVariants);
  content::ChanceKeys keys(read.world().seed);
  for (int i = 0; read.ok() && i < npc.variants_size(); ++i) {
    const std::string variant = Item(field + ".variants", i);
    traits.variants.push_back({ReadCondition(read, variant + ".when", npc.variants(i).when()),
                               read.Routine(variant + ".routine", npc.variants(i).routine())});
    keys.AssignToVariant(traits.variants.back().when.chance, npc.variants(i).routine());
  }
  return traits;
}

// Any one of the markers that a routine names, which are all in one region.
std::optional<content::MarkerIndex> AnchorOf(const content::Routine& routine) {
  for (const content::Entry& entry : routine.entries) {
    for (const content::Plan& plan : entry.plans) {
      if (plan.places.front().marker) return plan.places.front().marker;
    }
  }
  return std::nullopt;
}

// It must have a home, and a way between that and everywhere that it can be sent.
void CheckWays(RequestReader& read, const std::string& field, const sim::Newcomer& npc) {
  const sim::World& world = read.world();
  const content::Routine& usual = world.routines[npc.routine];
  const std::optional<content::MarkerIndex> home = npc.home ? npc.home : usual.home;
  read.Require(home.has_value(), field + ".home",
               "is required, as routine " + base::Quoted(usual.id) + " has none");
  if (!home) return;
  const auto check = [&](std::optional<content::MarkerIndex> marker) {
    if (marker) read.RequireInZone(field, *marker);
    if (!marker || world.markers[*marker].region == world.markers[*home].region) return;
    read.Require(false, field,
                 absl::StrCat("has no way between its home ", base::Quoted(world.markers[*home].id),
                              " and ", base::Quoted(world.markers[*marker].id)));
  };
  const auto check_routine = [&](const content::Routine& routine) {
    check(AnchorOf(routine));
    for (const content::Plan* plan : content::FollowingPlansOf(routine)) {
      RequireLeaderInZone(read, field, plan->act->leader);
    }
  };
  check(home);
  check_routine(usual);
  for (const content::Variant& variant : npc.traits->variants) {
    check_routine(world.routines[variant.routine]);
    if (!npc.home) check(world.routines[variant.routine].home);
  }
}

}  // namespace

sim::Order ReadOrder(RequestReader& read, const v1::Order& order) {
  sim::Order out{
      .id = read.OptionalText("order.id", order.id()),
      .npc_ids = read.NpcIds("order.npc_ids", order.npc_ids()),
      .priority = order.priority(),
      .hurry = order.hurry(),
  };
  if (order.has_start_ms())
    out.start = base::FromMillis(read.Millis("order.start_ms", order.start_ms()));
  out.plans = ReadPlans(read, "order.plans", order.plans());
  return out;
}

void CheckWay(RequestReader& read, const sim::Order& order, const sim::Person& npc) {
  const std::vector<content::Marker>& markers = read.world().markers;
  const sim::MarkerIndex home = sim::HomeOf(read.world(), npc, npc.routine());
  bool follows_itself = false;
  for (const sim::Plan& plan : order.plans) {
    if (plan.act->mode == sim::Mode::kFollow) {
      if (content::LeaderIdFor(read.world(), npc, plan.act->leader) != npc.id()) return;
      follows_itself = true;
      continue;
    }
    for (const content::Place& place : plan.places) {
      if (markers[place.marker.value_or(home)].region == markers[home].region) return;
    }
  }
  read.Require(
      !follows_itself, "order.plans",
      "has " + npc.id() + " follow itself; leave it out, or add a plan for it after that one");
  read.Require(false, "order.plans", "has no place that " + npc.id() + " can walk to and from");
}

nav::Area ReadRaidArea(RequestReader& read, const v1::Raid& raid) {
  const nav::Interest interest = read.Area("raid.area", raid.area());
  read.Space("raid.area", interest.space);
  return interest.area;
}

std::vector<sim::Plan> ReadDefence(RequestReader& read, const v1::Raid& raid) {
  if (!raid.has_rally()) return {};
  return {{.act = sim::Act{.mode = sim::Mode::kDefend},
           .places = {ReadPlace(read, "raid.rally", raid.rally())}}};
}

sim::Newcomer ReadNewcomer(RequestReader& read, const std::string& field,
                           const v1::Newcomer& newcomer) {
  sim::Newcomer out;
  out.id = read.Name(field + ".id", newcomer.id(), content::ContentIdProblem);
  if (const auto zone = content::ZoneOfRemoteNpc(read.world(), out.id))
    read.Require(false, field + ".id", "is that of an NPC in " + content::ZoneInWords(*zone));
  if (!newcomer.name().empty()) {
    out.name = read.Name(field + ".name", newcomer.name(), content::DisplayNameProblem);
  }
  out.routine = read.Routine(field + ".routine", newcomer.routine());
  if (!newcomer.home().empty()) out.home = read.Marker(field + ".home", newcomer.home());
  out.traits = std::make_shared<const content::Traits>(ReadTraits(read, field, newcomer));
  if (read.ok()) CheckWays(read, field, out);
  return out;
}

}  // namespace belfry::codec
