#include "content/level/complete_drafts.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/spelling.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

// Each hint compares a name with every id.
constexpr int kMaxCompletionHints = 100;

// Moves seats that are relative to their marker to `marker`.
void MoveSeats(std::vector<SeatDraft>& seats, const Point& marker) {
  const auto add = [](int32_t a, int32_t b) {
    return std::clamp(a + b, -base::kMaxCoordinate, base::kMaxCoordinate);
  };
  for (SeatDraft& seat : seats) {
    seat.at = {add(seat.at.x, marker.x), add(seat.at.y, marker.y), add(seat.at.z, marker.z)};
  }
}

void MergeMarker(MarkerDraft addition, MarkerDraft& marker) {
  MoveSeats(addition.seats, marker.at);
  marker.seats.insert(marker.seats.end(), addition.seats.begin(), addition.seats.end());
  if (addition.queue) marker.queue = addition.queue;
  if (addition.facing) marker.facing = addition.facing;
  if (!addition.zone.empty()) marker.zone = std::move(addition.zone);
  if (!addition.animals.empty()) marker.animals = std::move(addition.animals);
  if (!addition.when.empty()) marker.when = std::move(addition.when);
  if (!addition.data.empty()) marker.data = std::move(addition.data);
}

void MergeGate(const GateDraft& addition, GateDraft& gate) {
  if (!addition.when.empty()) {
    gate.when = addition.when;
    gate.where = addition.where;
  }
  if (addition.height) gate.height = addition.height;
  if (!addition.data.empty()) gate.data = addition.data;
}

class DraftCompleter {
 public:
  DraftCompleter(LevelsDraft& levels, Draft& draft, Report& report)
      : levels_(levels), draft_(draft), report_(report) {
    for (const GroundDraft& ground : levels.grounds) grounds_.emplace(ground.space, &ground);
  }

  void Run() && {
    for (MarkerDraft& marker : draft_.markers) {
      if (marker.tile) PlaceAtTile(*marker.tile, marker);
    }
    CompleteMarkers();
    for (GateDraft& gate : levels_.gates) {
      if (!gate.tiles.empty()) OutlineTiles(gate);
    }
    CompleteGates();
  }

 private:
  const Frame* FrameOf(const std::string& space, Location where) {
    const auto found = grounds_.find(space);
    if (found != grounds_.end()) {
      if (const std::optional<Frame>& frame = found->second->frame) return &*frame;
    }
    if (draft_.unread.empty()) {
      report_.Add(where, DescribeSpace(space) + " has no tile map, so it has no tiles" +
                             Hint(space, grounds_));
    }
    return nullptr;
  }

  std::string Hint(const std::string& wrong, const auto& by_name) {
    if (++hints_ > kMaxCompletionHints) return "";
    base::NearestName nearest(wrong);
    for (const auto& [name, unused] : by_name) nearest.Consider(name);
    return nearest.Hint();
  }

  void PlaceAtTile(const TileDraft& tile, MarkerDraft& marker) {
    const Frame* frame = marker.space ? FrameOf(*marker.space, tile.where) : nullptr;
    if (frame == nullptr) return;
    marker.at = frame->CentreOfTile({tile.column, tile.row});
    MoveSeats(marker.seats, marker.at);
  }

  void OutlineTiles(GateDraft& gate) {
    const TileDraft& one = gate.tiles.front();
    const TileDraft& other = gate.tiles.back();
    if (const Frame* frame = FrameOf(gate.space.text, one.where)) {
      gate.outline = frame->Around({one.column, one.row}, {other.column, other.row});
    }
  }

  void CompleteMarkers() {
    const auto is_addition = [](const MarkerDraft& marker) {
      return marker.origin == MarkerOrigin::kAddition;
    };
    if (levels_.documents.empty() && std::ranges::none_of(draft_.markers, is_addition)) return;
    std::map<std::string, MarkerDraft*> markers;
    for (MarkerDraft& marker : draft_.markers) {
      if (!is_addition(marker)) markers.emplace(marker.id.text, &marker);
    }
    for (const LooseSeatDraft& seat : draft_.loose_seats) AddSeat(seat, markers);
    std::set<const MarkerDraft*> merged;
    for (MarkerDraft& marker : draft_.markers) {
      if (is_addition(marker) && Merge(marker, markers)) merged.insert(&marker);
    }
    std::erase_if(draft_.markers,
                  [&](const MarkerDraft& marker) { return merged.contains(&marker); });
    for (MarkerDraft& marker : draft_.markers) Finish(marker);
  }

  void AddSeat(const LooseSeatDraft& loose, const std::map<std::string, MarkerDraft*>& markers) {
    const std::string& id = loose.marker.text;
    const auto found = markers.find(id);
    if (found == markers.end()) {
      if (draft_.unread.MayDefine(id)) return;
      report_.Add(loose.seat.where, "no marker " + base::Quoted(id) + Hint(id, markers));
    } else if (found->second->space != loose.space) {
      report_.Add(loose.seat.where, "this seat is not in the space of " + base::Quoted(id));
    } else {
      found->second->seats.push_back(loose.seat);
    }
  }

  // Returns whether the document is done with. If not, it stays, so that it defines its id.
  bool Merge(const MarkerDraft& addition, const std::map<std::string, MarkerDraft*>& markers) {
    const std::string& id = addition.id.text;
    const auto found = markers.find(id);
    if (found == markers.end() || !found->second->is_from_level()) {
      if (!levels_.complete) return false;
      const std::string in_levels = levels_.documents.empty()
                                        ? ""
                                        : R"( or "tile", since no level has a marker )" +
                                              base::Quoted(id) + Hint(id, markers);
      report_.Add(addition.where, R"(this marker needs "at_mm" or "at_m")" + in_levels);
      return false;
    }
    MarkerDraft& marker = *found->second;
    if (addition.space > "" && addition.space != marker.space) {
      report_.Add(addition.where, absl::StrFormat("its level puts %s in %s", base::Quoted(id),
                                                  DescribeSpace(marker.space.value_or(""))));
    }
    RefuseSecondAddition("marker", addition.id);
    MergeMarker(addition, marker);
    return true;
  }

  void Finish(MarkerDraft& marker) {
    if (marker.origin != MarkerOrigin::kPoint) {
      marker.written_at.mm = {1.0 * marker.at.x, 1.0 * marker.at.y, 1.0 * marker.at.z};
    }
    if (marker.seats.size() > kMaxSeats) {
      report_.Add(marker.id.where, absl::StrFormat("this marker has %d seats, and the limit is %d",
                                                   marker.seats.size(), kMaxSeats));
    }
    const auto ground = grounds_.find(marker.space.value_or(""));
    if (marker.zone.empty() && ground != grounds_.end())
      marker.zone = ground->second->document->zone;
  }

  void RefuseSecondAddition(const std::string& kind, const Name& id) {
    const auto [first, is_new] = additions_.try_emplace({kind, id.text}, id.where);
    if (is_new) return;
    report_.Add(id.where, absl::StrFormat("%s %s is already added to at %s", kind,
                                          base::Quoted(id.text), report_.Describe(first->second)));
  }

  void CompleteGates() {
    std::map<std::string, std::vector<GateDraft*>> drawn;
    for (GateDraft& gate : levels_.gates) {
      if (gate.is_object) drawn[gate.id.text].push_back(&gate);
    }
    for (const auto& [id, pieces] : drawn) ShareCondition(pieces);
    for (const GateDraft& addition : levels_.gates) {
      if (!addition.is_addition || addition.id.text.empty()) continue;
      const std::string& id = addition.id.text;
      if (const auto found = drawn.find(id); found != drawn.end()) {
        RefuseSecondAddition("gate", addition.id);
        for (GateDraft* piece : found->second) MergeGate(addition, *piece);
      } else if (levels_.complete) {
        report_.Add(addition.id.where,
                    absl::StrFormat(R"(no level has a gate %s%s; draw it in the editor, or )"
                                    R"(give it "outline_mm" or "tiles")",
                                    base::Quoted(id), Hint(id, drawn)));
      }
    }
    std::erase_if(levels_.gates, [](const GateDraft& gate) { return gate.is_addition; });
  }

  // A piece with no condition has that of the first piece with one.
  static void ShareCondition(const std::vector<GateDraft*>& pieces) {
    const auto is_plain = [](const GateDraft* piece) { return piece->when.empty(); };
    const auto first = std::ranges::find_if_not(pieces, is_plain);
    if (first == pieces.end()) return;
    for (GateDraft* piece : pieces) {
      if (is_plain(piece)) piece->when = (*first)->when;
    }
  }

  LevelsDraft& levels_;
  Draft& draft_;
  Report& report_;
  std::map<std::string, const GroundDraft*> grounds_;                  // By space.
  std::map<std::pair<std::string, std::string>, Location> additions_;  // By kind and id.
  int hints_ = 0;
};

}  // namespace

void CompleteDrafts(LevelsDraft& levels, Draft& draft, Report& report) {
  DraftCompleter(levels, draft, report).Run();
}

}  // namespace belfry::content
