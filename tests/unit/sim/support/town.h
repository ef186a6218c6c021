#pragma once

#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/operations/operation.h"
#include "sim/reload/reload.h"
#include "sim/simulation.h"
#include "unit/sim/support/bakery.h"

namespace belfry::content {

void PrintTo(const Point& point, std::ostream* out);

}  // namespace belfry::content

namespace belfry::sim {

// "[dN] HH:MM[:SS[.mmm]]", on d1 if it names no day.
GameTime At(std::string_view time);

std::string_view NameOf(State state);

// A simulation, with what a shard keeps beside it, and a log of its transitions and notices.
class Town {
 public:
  Town(std::shared_ptr<const World> world, GameTime start);
  explicit Town(std::string_view start, const Bakery& bakery = {})
      : Town(Load(bakery.Documents()), At(start)) {}
  Town(const Town&) = delete;
  Town& operator=(const Town&) = delete;

  Simulation& simulation() { return simulation_; }
  const Simulation& simulation() const { return simulation_; }
  const World& world() const { return simulation_.world(); }
  const Npc& npc(NpcIndex index = kBaker) const { return simulation_.npc(index); }
  GameTime now() const { return simulation_.now(); }
  NpcIndex Find(std::string_view npc_id) const;
  MarkerIndex MarkerNamed(std::string_view id) const;

  // In place, or staged if `meanwhile` is set.
  void Apply(const Operation& operation);

  void Run(std::string_view time) { simulation_.RunTo(At(time)); }
  void Set(GameTime time);  // In one step, which may be a jump.
  void Set(std::string_view time) { Set(At(time)); }
  void SetHour(double hour);
  void Talk(NpcIndex index = kBaker) { simulation_.BeginTalk(index, {1, 1}); }
  void EndTalk(NpcIndex index = kBaker) { simulation_.EndTalk(index); }

  void Toggle(std::string_view flag);
  void SetFlag(std::string_view flag, std::optional<bool> on);  // Unset resets it.
  bool IsOn(std::string_view flag) const;
  void SetAnimals(std::string_view marker, std::optional<std::vector<std::string>> animals);

  // These fill in the serial, and an order's time of giving. An order that names nobody is for the
  // baker.
  Serial Give(Order order, std::optional<Serial> replaced = {});
  Serial Start(Raid raid);
  void Cancel(Serial serial) { Apply(Cancelling(serial)); }
  Plan PlanTo(Mode mode, std::string_view marker) const;

  void Take(NpcIndex index = kBaker) { simulation_.TakeControl(index, /*allow_talks=*/false); }
  void Move(const Point& to, NpcIndex index = kBaker) { simulation_.MoveControlled(index, to, {}); }
  void LetGo(NpcIndex index = kBaker) { simulation_.ReleaseControl(index); }

  // Brings back an NPC of the content, or else makes one with this routine.
  NpcIndex Spawn(const std::string& id, std::string_view routine = "t:day");
  void Remove(NpcIndex index, GameTime until = kNever);

  // What names a marker that the new world lacks is given up.
  ReloadReport Reload(const std::vector<std::string>& documents) {
    return Reload(Load(documents, &world()));
  }
  ReloadReport Reload(const std::shared_ptr<const World>& edited);

  // Numbers the NPCs afresh, in order of id.
  void Restart(GameDuration downtime = {});

  // What the game has set, as far as it lasts.
  Directions directions() const;

  // "at bakery", "cut off from home", "walking to square", "hurrying to square" or "talking".
  std::string Doing(NpcIndex index = kBaker) const;
  Point Position(NpcIndex index = kBaker) const { return simulation_.PositionOf(index); }
  Facing Faces(NpcIndex index = kBaker) const { return simulation_.FacingOf(index); }

  const std::vector<Transition>& transitions() const { return transitions_; }
  const std::vector<std::pair<NpcIndex, std::string>>& activity_log() const {
    return activity_log_;
  }

  // What one NPC did after each of its transitions since the last call, which forgets everyone's:
  // "d1 11:45 walking to square".
  std::vector<std::string> TakeLog(NpcIndex index = kBaker);

  // The NPCs that have had this notice since the last call, which forgets every kind.
  std::vector<NpcIndex> TakeNoticed(Notice notice);

  // Called for each transition and notice, after it is logged.
  Listeners listeners;

  // If it is set, each operation is staged, and this is called at each of its pauses. The log and
  // the listeners then hear only of the NPCs that are redone.
  std::function<void()> meanwhile;

 private:
  void Listen();

  Simulation simulation_;
  Directions directions_;
  Serial last_serial_ = 0;
  std::vector<Transition> transitions_;
  std::vector<std::pair<NpcIndex, std::string>> activity_log_;
  std::vector<std::pair<NpcIndex, Notice>> notices_;
};

}  // namespace belfry::sim
