#include "content/link.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "content/spelling.h"

namespace belfry::content {
namespace {

// Documents with the same id stay in the order in which they were written.
template <typename Document>
void SortAndDefine(std::vector<Document>& documents, NameTable& table) {
  std::ranges::sort(documents, std::less<>(), [](const Document& document) {
    const auto& [id, where] = document.id;
    const std::string_view file = where.file ? where.file->name : std::string_view();
    return std::tuple(std::string_view(id), file, where.offset);
  });
  for (const Document& document : documents) table.Define(document.id);
}

Traits Override(Traits traits, const TraitsDraft& own) {
  // A speed decides walking times where there is one, so an inherited one has to give way.
  if (own.travel || own.walk_mm_per_minute) traits.walk_mm_per_minute = own.walk_mm_per_minute;
  traits.travel = own.travel.value_or(traits.travel);
  traits.max_talk = own.max_talk.value_or(traits.max_talk);
  return traits;
}

// Sorts entries into one day. Where one past midnight starts together with an early one, the early
// one belongs to the later day, and wins.
void FoldIntoOneDay(std::vector<Entry>& entries) {
  std::ranges::sort(entries, std::less<>(),
                    [](const Entry& entry) { return std::pair(entry.start % kDay, entry.start); });
  for (Entry& entry : entries) entry.start %= kDay;
  const auto beaten = std::ranges::unique(entries, std::equal_to<>(), &Entry::start);
  entries.erase(beaten.begin(), beaten.end());
}

// How far from the origin, along any axis, a spot of `plan` can be.
int64_t Reach(const Point& marker, const Plan& plan) {
  return std::max({std::abs(int64_t{marker.x} + plan.offset_x) + plan.radius,
                   std::abs(int64_t{marker.y} + plan.offset_y) + plan.radius,
                   std::abs(int64_t{marker.z} + plan.offset_z)});
}

std::string DescribeSpace(const std::string& space) {
  return space.empty() ? "the unnamed space" : "space " + Quoted(space);
}

class Linker {
 public:
  Linker(Draft draft, Report& report) : draft_(std::move(draft)), report_(report) {}

  World Run() && {
    SortAndDefine(draft_.markers, marker_ids_);
    SortAndDefine(draft_.routines, routine_ids_);
    SortAndDefine(draft_.npcs, npc_ids_);
    for (const WorldDraft& world : draft_.worlds) AddSettings(world);
    for (const MarkerDraft& marker : draft_.markers) AddMarker(marker);
    for (const RoutineDraft& routine : draft_.routines) AddRoutine(routine);
    world_.npcs.reserve(draft_.npcs.size());
    for (const NpcDraft& npc : draft_.npcs) AddNpc(npc);
    return std::move(world_);
  }

 private:
  // What an NPC needs to know of its routine.
  struct RoutineMarkers {
    MarkerIndex home = 0;
    const MarkerDraft* anchor = nullptr;  // The first that it visits, which sets its space.
  };

  void AddSettings(const WorldDraft& world) {
    const WorldDraft& first = draft_.worlds.front();
    if (&world != &first) {
      report_.Add(world.where, R"(there can be only one "world" document, and the first is at )" +
                                   report_.Describe(first.where));
      return;
    }
    world_ = world.settings;
    world_traits_ = Override(Traits(), world.traits);
  }

  void AddMarker(const MarkerDraft& marker) {
    const auto [space, added] = spaces_.try_emplace(marker.space.value_or(""), spaces_.size());
    if (added) world_.spaces.push_back(space->first);
    Point at = marker.at;
    at.space = space->second;
    world_.markers.push_back({marker.id.text, at, marker.facing, marker.data});
  }

  void AddRoutine(const RoutineDraft& draft) {
    Routine routine{.id = draft.id.text};
    RoutineMarkers markers;
    for (const EntryDraft& entry : draft.entries) {
      Plan plan = entry.plan;
      plan.marker = ResolveMarker(entry.marker, markers.anchor);
      if (plan.marker && !markers.anchor) markers.anchor = &draft_.markers[*plan.marker];
      if (entry.marker) CheckReach(plan, *entry.marker);
      routine.entries.push_back({entry.start, std::move(plan)});
    }
    markers.home = ResolveMarker(draft.home, markers.anchor).value_or(0);
    FoldIntoOneDay(routine.entries);
    world_.routines.push_back(std::move(routine));
    routine_markers_.push_back(markers);
  }

  void AddNpc(const NpcDraft& npc) {
    const std::optional<RoutineIndex> routine = routine_ids_.Resolve(npc.routine);
    const RoutineMarkers markers = routine ? routine_markers_[*routine] : RoutineMarkers();
    const MarkerIndex home = ResolveMarker(npc.home, markers.anchor).value_or(markers.home);
    if (routine && npc.home_left_out && draft_.routines[*routine].home_left_out) {
      report_.Add(npc.where, absl::StrFormat(R"(this npc needs "home", as routine %s has none)",
                                             Quoted(world_.routines[*routine].id)));
    }
    world_.npcs.push_back({npc.id.text, npc.name, routine.value_or(0), home, ShareTraits(npc)});
  }

  TraitsIndex ShareTraits(const NpcDraft& npc) {
    Traits traits = Override(world_traits_, npc.traits);
    traits.max_talkers = npc.max_talkers;
    traits.data = npc.data;
    const auto [shared, added] = traits_.try_emplace(traits, traits_.size());
    if (added) world_.traits.push_back(std::move(traits));
    return shared->second;
  }

  // Finds a marker, which must be in the same space as `anchor`.
  std::optional<MarkerIndex> ResolveMarker(const std::optional<Name>& name,
                                           const MarkerDraft* anchor) {
    const std::optional<MarkerIndex> marker = marker_ids_.Resolve(name);
    if (!name || !marker || !anchor) return marker;
    const MarkerDraft& here = draft_.markers[*marker];
    const MarkerDraft& there = *anchor;
    if (here.space && there.space && *here.space != *there.space) {
      report_.Add(name->where,
                  absl::StrFormat("marker %s is in %s, but the routine also goes to %s in %s; an "
                                  "NPC must keep to one space",
                                  Quoted(here.id.text), DescribeSpace(*here.space),
                                  Quoted(there.id.text), DescribeSpace(*there.space)));
    }
    return marker;
  }

  void CheckReach(const Plan& plan, const Name& marker) {
    if (!plan.marker) return;
    const int64_t reach = Reach(world_.markers[*plan.marker].at, plan);
    if (reach <= kMaxCoordinate) return;
    report_.Add(marker.where, absl::StrFormat("with its offset and radius this place reaches %d mm "
                                              "from the origin, and the limit is %d",
                                              reach, kMaxCoordinate));
  }

  Draft draft_;
  Report& report_;
  NameTable marker_ids_{"marker", draft_.unread, report_};
  NameTable routine_ids_{"routine", draft_.unread, report_};
  NameTable npc_ids_{"npc", draft_.unread, report_};

  World world_;
  Traits world_traits_;
  std::vector<RoutineMarkers> routine_markers_;
  std::map<std::string, SpaceIndex> spaces_ = {{"", 0}};
  std::map<Traits, TraitsIndex> traits_;
};

}  // namespace

World Link(Draft draft, Report& report) { return Linker(std::move(draft), report).Run(); }

}  // namespace belfry::content
