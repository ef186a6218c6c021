#include "content/model/zones.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/sorted_set.h"
#include "base/spelling.h"
#include "content/model/leaders.h"
#include "content/model/person.h"

namespace belfry::content {
namespace {

using Markers = std::vector<MarkerIndex>;

// The markers that the routine's plans name. Its home is checked with each NPC that uses it.
Markers MarkersOf(const Routine& routine) {
  Markers markers;
  ForEachPlanOf(routine, [&](const Plan& plan) {
    for (const Place& place : plan.places) {
      if (place.marker) markers.push_back(*place.marker);
    }
  });
  return markers;
}

// There is at least one.
Markers HomesOf(const Character& npc, const World& world) {
  if (npc.crowd && !npc.crowd->homes.empty()) return npc.crowd->homes;
  if (npc.home) return {*npc.home};
  Markers homes;
  for (const RoutineIndex routine : RoutinesOf(npc)) {
    if (const std::optional<MarkerIndex> home = world.routines[routine].home)
      homes.push_back(*home);
  }
  return homes;
}

const std::string& ZoneOf(const Character& npc, const World& world) {
  return world.markers[HomesOf(npc, world).front()].zone;
}

class ZoneChecker {
 public:
  explicit ZoneChecker(const World& world) : world_(world) {}

  std::vector<Diagnostic> Run() && {
    for (const Routine& routine : world_.routines) {
      Markers markers = MarkersOf(routine);
      const bool is_valid = CheckOneZone("routine", routine.id, routine.source, markers);
      markers.resize(is_valid && !markers.empty() ? 1 : 0);
      representatives_.push_back(std::move(markers));
      following_.push_back(FollowingPlansOf(routine));
    }
    for (const Character& npc : world_.npcs) Check("npc", npc);
    for (const Character& crowd : world_.crowds) Check("crowd", crowd);
    std::ranges::sort(errors_, {}, [](const Diagnostic& error) {
      return std::tie(error.file, error.line, error.column);
    });
    return std::move(errors_);
  }

 private:
  void Check(const char* kind, const Character& npc) {
    Markers markers = HomesOf(npc, world_);
    const Marker& home = world_.markers[markers.front()];
    if (home.zone.empty()) {
      return Add(npc.source,
                 absl::StrFormat(R"(no shard would run %s %s: its home %s has no "zone")", kind,
                                 base::Quoted(npc.id), base::Quoted(home.id)));
    }
    for (const RoutineIndex routine : RoutinesOf(npc))
      markers.insert(markers.end(), representatives_[routine].begin(),
                     representatives_[routine].end());
    CheckOneZone(kind, npc.id, npc.source, markers);
    for (const RoutineIndex routine : base::SortedSet(RoutinesOf(npc))) {
      for (const Plan* plan : following_[routine])
        CheckLeader(kind, npc, home.zone, world_.routines[routine], *plan);
    }
  }

  void CheckLeader(const char* kind, const Character& npc, const std::string& zone,
                   const Routine& routine, const Plan& plan) {
    const Character* leader = FindLeader(world_, *plan.act->leader);
    if (leader == nullptr) return;
    const std::string& other = ZoneOf(*leader, world_);
    if (other.empty() || other == zone) return;
    const Entry& entry = *std::ranges::find_if(routine.entries, [&](const Entry& each) {
      return std::ranges::any_of(each.plans, [&](const Plan& one) { return &one == &plan; });
    });
    Add(entry.SourceOf(plan),
        absl::StrFormat("%s %s is in %s, and cannot follow %s, which is in %s", kind,
                        base::Quoted(npc.id), ZoneInWords(zone), base::Quoted(*plan.act->leader),
                        ZoneInWords(other)));
  }

  bool CheckOneZone(const char* kind, const std::string& id, Source source,
                    const Markers& markers) {
    const auto zone_of = [&](MarkerIndex marker) { return world_.markers[marker].zone; };
    const auto crossing = std::ranges::adjacent_find(markers, std::not_equal_to(), zone_of);
    if (crossing == markers.end()) return true;
    const Marker& from = world_.markers[crossing[0]];
    const Marker& to = world_.markers[crossing[1]];
    Add(source, absl::StrFormat("%s %s crosses zones: %s is in %s, and %s in %s", kind,
                                base::Quoted(id), base::Quoted(from.id), ZoneInWords(from.zone),
                                base::Quoted(to.id), ZoneInWords(to.zone)));
    return false;
  }

  void Add(Source source, std::string message) {
    errors_.push_back({world_.files[source.file], source.line, source.column, std::move(message)});
  }

  const World& world_;
  std::vector<Markers> representatives_;  // For each routine, one representative marker, or none.
  std::vector<std::vector<const Plan*>> following_;  // By routine.
  std::vector<Diagnostic> errors_;
};

// Removes the characters of other zones from `characters`, and returns them.
std::vector<RemoteNpc> ExtractRemoteNpcs(std::vector<Character>& characters, const World& world) {
  std::vector<RemoteNpc> remote_npcs;
  std::erase_if(characters, [&](const Character& npc) {
    const std::string& zone = ZoneOf(npc, world);
    if (zone == world.zone) return false;
    const auto number = std::ranges::lower_bound(world.zones, zone) - world.zones.begin();
    remote_npcs.push_back(
        {npc.id, npc.crowd ? npc.crowd->count : 0, static_cast<uint32_t>(number)});
    return true;
  });
  characters.shrink_to_fit();
  return remote_npcs;
}

}  // namespace

std::vector<Diagnostic> CheckZones(const World& world) { return ZoneChecker(world).Run(); }

std::vector<Diagnostic> KeepToZone(const std::string& zone, World& world) {
  if (std::ranges::count(world.markers, zone, &Marker::zone) == 0) {
    base::NearestName nearest(zone);
    for (const Marker& marker : world.markers) nearest.Consider(marker.zone);
    return {{.file = "--zone", .message = "no marker is in " + ZoneInWords(zone) + nearest.Hint()}};
  }
  if (std::vector<Diagnostic> errors = CheckZones(world); !errors.empty()) return errors;

  std::set<std::string> zones = {zone};
  for (const Character& npc : world.npcs) zones.insert(ZoneOf(npc, world));
  for (const Character& crowd : world.crowds) zones.insert(ZoneOf(crowd, world));
  world.zone = zone;
  world.zones.assign(zones.begin(), zones.end());
  world.remote_npcs = ExtractRemoteNpcs(world.npcs, world);
  world.remote_crowds = ExtractRemoteNpcs(world.crowds, world);
  return {};
}

std::optional<std::string> ZoneOfRemoteNpc(const World& world, std::string_view npc_id) {
  if (const RemoteNpc* npc = FindById(world.remote_npcs, npc_id)) return world.zones[npc->zone];
  const std::optional<MemberId> member = ParseMemberId(npc_id);
  const RemoteNpc* crowd = member ? FindById(world.remote_crowds, member->crowd) : nullptr;
  if (!member || crowd == nullptr || member->number > crowd->members) return std::nullopt;
  return world.zones[crowd->zone];
}

std::string ZoneInWords(const std::string& zone) {
  return zone.empty() ? "no zone" : "the zone " + base::Quoted(zone);
}

}  // namespace belfry::content
