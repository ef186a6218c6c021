#include "insight/check/draws.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "insight/check/source_key.h"
#include "insight/wording.h"

namespace belfry::insight {
namespace {

bool HasChance(const auto& line) {
  const content::Condition& when = line.when;
  return !when.chance.is_certain();
}

bool HasChanceOrVariation(const content::Entry& entry) {
  return HasChance(entry) || entry.vary > base::GameDuration(0) ||
         std::ranges::any_of(entry.plans, HasChance<content::Plan>);
}

bool HasVariantByChance(const content::Traits& traits) {
  return std::ranges::any_of(traits.variants, HasChance<content::Variant>);
}

bool UsesChance(const content::World& world) {
  const auto in_routine = [](const content::Routine& routine) {
    return std::ranges::any_of(routine.entries, HasChanceOrVariation);
  };
  const auto in_npc = [](const content::Character& npc) { return HasVariantByChance(*npc.traits); };
  return std::ranges::any_of(world.markers, HasChance<content::Marker>) ||
         std::ranges::any_of(world.closables, HasChance<content::Closable>) ||
         std::ranges::any_of(world.routines, in_routine) ||
         std::ranges::any_of(world.npcs, in_npc) || std::ranges::any_of(world.crowds, in_npc);
}

class ChanceRewriter {
 public:
  explicit ChanceRewriter(content::World& world) : world_(world) {}

  void Run() && {
    for (content::Marker& marker : world_.markers) RewriteShared(marker.when, marker.source);
    for (content::Closable& way : world_.closables) RewriteShared(way.when, way.source);
    for (content::Routine& routine : world_.routines) {
      for (content::Entry& entry : routine.entries) Rewrite(entry);
    }
    for (content::Character& npc : world_.npcs) Rewrite(npc);
    for (content::Character& crowd : world_.crowds) Rewrite(crowd);
  }

 private:
  static bool IsUndecided(const content::Chance& chance) {
    return !chance.is_certain() && chance.millionths > 0;
  }

  template <typename Key>
  content::FlagIndex FlagFor(std::map<Key, content::FlagIndex>& flags, const Key& key,
                             const content::Source& source, const char* outcome) {
    const auto [found, is_new] = flags.try_emplace(key, world_.flags.size());
    if (is_new) {
      world_.flags.push_back(absl::StrCat("the chance at ", InWords(world_, source), outcome));
      world_.flag_sources.push_back(source);
    }
    return found->second;
  }

  // The pieces of a gate have one draw, and so one flag.
  void RewriteShared(content::Condition& when, const content::Source& source) {
    if (!IsUndecided(when.chance)) return;
    when.not_flags.push_back(FlagFor(by_draw_, when.chance.key, source, " fails"));
    when.chance = {};
  }

  // The repetitions of an entry have one flag.
  content::Condition RewritePersonal(content::Condition when, const content::Source& source) {
    if (!IsUndecided(when.chance)) return when;
    when.flags.push_back(FlagFor(by_source_, KeyOf(source), source, " holds"));
    when.chance = {};
    return when;
  }

  void Rewrite(content::Entry& entry) {
    if (!HasChanceOrVariation(entry)) return;
    entry.vary = {};
    entry.when = RewritePersonal(entry.when, entry.source);
    std::vector<content::Plan> plans;
    for (const content::Plan& plan : entry.plans) {
      plans.emplace_back(plan).when = RewritePersonal(plan.when, entry.SourceOf(plan));
    }
    entry.plans = plans;
  }

  void Rewrite(content::Character& npc) {
    if (!HasVariantByChance(*npc.traits)) return;
    std::shared_ptr<const content::Traits>& rewritten = traits_[npc.traits];
    if (!rewritten) {
      content::Traits traits = *npc.traits;
      for (size_t i = 0; i < traits.variants.size(); ++i) {
        traits.variants[i].when = RewritePersonal(traits.variants[i].when, npc.variant_sources[i]);
      }
      rewritten = std::make_shared<const content::Traits>(std::move(traits));
    }
    npc.traits = rewritten;
  }

  content::World& world_;
  std::map<content::Draw, content::FlagIndex> by_draw_;
  std::map<SourceKey, content::FlagIndex> by_source_;
  std::map<std::shared_ptr<const content::Traits>, std::shared_ptr<const content::Traits>> traits_;
};

}  // namespace

PersonalDraws::PersonalDraws(const content::World& world) {
  const auto has_draws = [](const content::Entry& entry) {
    return HasChanceOrVariation(entry) ||
           std::ranges::any_of(entry.plans, &content::Plan::has_alternatives);
  };
  routines_.reserve(world.routines.size());
  for (const content::Routine& routine : world.routines) {
    routines_.push_back(std::ranges::any_of(routine.entries, has_draws));
  }
}

bool PersonalDraws::Affect(const content::Person& npc) const {
  return routines_[npc.routine()] ||
         std::ranges::any_of(npc.traits().variants, [&](const content::Variant& variant) {
           return HasChance(variant) || routines_[variant.routine];
         });
}

std::shared_ptr<const content::World> WithChancesAsFlags(
    const std::shared_ptr<const content::World>& world) {
  if (!UsesChance(*world)) return world;
  auto rewritten = std::make_shared<content::World>(*world);
  ChanceRewriter(*rewritten).Run();
  return rewritten;
}

}  // namespace belfry::insight
