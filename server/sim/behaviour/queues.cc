#include "sim/behaviour/queues.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/sorted_set.h"
#include "sim/behaviour/company/companions.h"
#include "sim/behaviour/detours.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/state_machine.h"

namespace belfry::sim {
namespace {

struct InLine {
  NpcIndex npc;
  SeatIndex seat;
  SeatIndex new_seat = 0;
};

// Front first. Empty during a replay that has not reached all of them.
std::vector<InLine> LineAt(const SimState& state, MarkerIndex marker) {
  std::vector<InLine> line;
  for (const NpcIndex npc : state.seats.HoldersAt(marker)) {
    if (!state.npcs[npc].exists()) return {};
    line.push_back({npc, state.seats.NumberOf(npc).value_or(0)});
  }
  return line;
}

void SortInNewcomers(const SimState& state, MarkerIndex marker,
                     const std::vector<NpcIndex>& newcomers, std::vector<InLine>& line) {
  const auto is_overtaken = [&](const Npc& ahead, const Npc& newcomer) {
    return ahead.moving() && ahead.place.marker != marker && newcomer.moving() &&
           newcomer.deadline < ahead.deadline;
  };
  for (size_t last = 1; last < line.size(); ++last) {
    if (!std::ranges::binary_search(newcomers, line[last].npc)) continue;
    for (size_t i = last;
         i > 0 && is_overtaken(state.npcs[line[i - 1].npc], state.npcs[line[i].npc]); --i) {
      std::swap(line[i - 1], line[i]);
    }
  }
}

void StepToNewSeat(SimState& state, MarkerIndex marker, const InLine& moved) {
  const Npc& npc = state.npcs[moved.npc];
  const std::vector<content::Seat>& seats = state.world().markers[marker].seats;
  state.Notify(moved.npc, Notice::kDiverted);
  state.Notify(moved.npc, Notice::kAppearance);
  if (!npc.moving()) {
    ExcuseNextWalk(state, moved.npc);
    Reconsider(state, moved.npc);
  } else if (npc.goal == Spot{marker, seats[moved.seat].at}) {
    TurnTo(state, moved.npc, {{marker, seats[moved.new_seat].at}, seats[moved.new_seat].facing});
  }
}

void MoveUp(SimState& state, MarkerIndex marker, const std::vector<NpcIndex>& newcomers) {
  std::vector<InLine> line = LineAt(state, marker);
  SortInNewcomers(state, marker, newcomers, line);
  SeatIndex next = 0;
  for (InLine& each : line) {
    const Npc& npc = state.npcs[each.npc];
    if (each.seat != next && npc.state != State::kTalking &&
        IsHeldByFollowers(state, each.npc, *npc.act)) {
      HoldStill(state, each.npc);
    }
    each.new_seat = npc.state == State::kTalking ? each.seat : next;
    next = each.new_seat + 1;
  }
  std::erase_if(line, [](const InLine& each) { return each.seat == each.new_seat; });
  for (const InLine& each : line) state.seats.Hold(each.npc, std::nullopt);
  for (const InLine& each : line) state.seats.Hold(each.npc, HeldSeat{marker, each.new_seat});
  for (const InLine& each : line) StepToNewSeat(state, marker, each);
}

}  // namespace

void MoveUpQueues(SimState& state) {
  const std::vector<NpcIndex> newcomers = base::SortedSet(std::exchange(state.new_in_line, {}));
  for (const MarkerIndex marker : base::SortedSet(state.seats.TakeChangedMarkers())) {
    if (state.world().markers[marker].queue) MoveUp(state, marker, newcomers);
  }
}

}  // namespace belfry::sim
