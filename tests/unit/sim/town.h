#pragma once

#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "sim/simulation.h"

namespace belfry::content {

void PrintTo(const Point& point, std::ostream* out);

}  // namespace belfry::content

namespace belfry::sim {

// "[dN] HH:MM[:SS[.mmm]]", on d1 if it names no day.
GameTime At(std::string_view time);

std::string_view NameOf(State state);

// An entry of a routine, as JSON. `more` holds further fields of its plan.
std::string Entry(std::string_view at, std::string_view mode, std::string_view place,
                  std::string_view more = "");

// A world of one baker and four markers. The walk from the bakery to the square is 90 m along x,
// which by default makes 6 m a minute.
struct Bakery {
  std::string world_fields;
  std::string baker_fields;
  std::vector<std::string> entries = {
      Entry("06:00", "work", "bakery"), Entry("12:00", "visit", "square"),
      Entry("14:00", "work", "bakery"), Entry("19:00", "chat", "tavern"),
      Entry("23:00", "sleep", "home")};

  World Load() const;
};

inline constexpr NpcIndex kBaker = 0;
inline constexpr Point kHome{0, -45'000};
inline constexpr Point kBakery{0, 0};
inline constexpr Point kSquare{90'000, 0};
inline constexpr Point kTavern{0, 60'000};

constexpr Point TowardTheSquare(int32_t metres) { return {metres * 1000, 0}; }

// A simulation with its world, and a log of its transitions.
class Town {
 public:
  Town(World world, GameTime start);
  explicit Town(std::string_view start, const Bakery& bakery = {})
      : Town(bakery.Load(), At(start)) {}
  Town(const Town&) = delete;
  Town& operator=(const Town&) = delete;

  Simulation& simulation() { return *simulation_; }
  const Simulation& simulation() const { return *simulation_; }
  const World& world() const { return world_; }
  const Npc& npc(NpcIndex index = kBaker) const { return simulation().npc(index); }
  GameTime now() const { return simulation().now(); }

  void Run(std::string_view time) { simulation().RunTo(At(time)); }
  void Set(GameTime time);  // In one step, which may be a jump.
  void Set(std::string_view time) { Set(At(time)); }
  void SetHour(double hour);
  void Talk(NpcIndex index = kBaker) { simulation().BeginTalk(index, {1, 1}); }
  void EndTalk(NpcIndex index = kBaker) { simulation().EndTalk(index); }
  void Restart(GameDuration downtime = {});

  // "at bakery", "walking to square", "hurrying to square" or "talking".
  std::string Doing(NpcIndex index = kBaker) const;
  Point Position(NpcIndex index = kBaker) const { return PositionAt(npc(index), now()); }

  const std::vector<Transition>& transitions() const { return transitions_; }

  // What was done after each transition since the last call: "d1 11:45 walking to square".
  std::vector<std::string> TakeDiary();

  // Told of each transition, once it is logged.
  Simulation::Listener on_transition;

 private:
  void Listen();

  World world_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Transition> transitions_;
  std::vector<std::string> diary_;
};

}  // namespace belfry::sim
