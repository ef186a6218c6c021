#include "unit/sim/town.h"

#include <absl/strings/str_join.h>

#include <array>
#include <optional>
#include <stdexcept>
#include <utility>

#include "content/load.h"
#include "sim/clock.h"

namespace belfry::content {

void PrintTo(const Point& point, std::ostream* out) {
  *out << '[' << point.x << ", " << point.y << ", " << point.z << ']';
}

}  // namespace belfry::content

namespace belfry::sim {
namespace {

std::string Field(std::string_view name, std::string_view text) {
  return '"' + std::string(name) + "\": \"" + std::string(text) + "\", ";
}

std::string Marker(std::string_view id, const Point& at) {
  return "{" + Field("kind", "marker") + Field("id", id) + "\"at_mm\": [" + std::to_string(at.x) +
         ", " + std::to_string(at.y) + "]}";
}

}  // namespace

GameTime At(std::string_view time) {
  const std::optional<content::WrittenTime> written = content::ParseTime(time);
  if (!written) throw std::invalid_argument("not a time: " + std::string(time));
  return written->On(GameTime());
}

std::string_view NameOf(State state) {
  constexpr std::array kNames = {"at_place", "walking", "hurrying", "talking"};
  return kNames.at(static_cast<size_t>(state));
}

std::string Entry(std::string_view at, std::string_view mode, std::string_view place,
                  std::string_view more) {
  const std::string where =
      place.starts_with('{') ? "\"place\": " + std::string(place) + ", " : Field("place", place);
  return "{" + Field("at", at) + "\"plans\": [{" + Field("mode", mode) + where + std::string(more) +
         "}]}";
}

World Bakery::Load() const {
  const std::vector<std::string> documents = {
      R"({"kind": "world", "id": "t:town", )" + world_fields + "}",
      R"({"kind": "npc", "id": "t:baker", "routine": "t:day", )" + baker_fields + "}",
      R"({"kind": "routine", "id": "t:day", "home": "home", "entries": [)" +
          absl::StrJoin(entries, ",") + "]}",
      Marker("home", kHome),
      Marker("bakery", kBakery),
      Marker("square", kSquare),
      Marker("tavern", kTavern)};
  const content::LoadResult result =
      content::ParseWorld({{"town.json", "[" + absl::StrJoin(documents, ",\n") + "]"}});
  if (!result.world) throw std::invalid_argument(result.errors.at(0).ToString());
  return *result.world;
}

Town::Town(World world, GameTime start)
    : world_(std::move(world)), simulation_(std::make_unique<Simulation>(world_, start)) {
  Listen();
}

void Town::Set(GameTime time) {
  if (simulation_->IsJump(time)) {
    simulation_->JumpTo(time);
  } else {
    simulation_->RunTo(time);
  }
}

void Town::SetHour(double hour) { Set(TimeOfHour(now(), content::FromHours(hour))); }

void Town::Restart(GameDuration downtime) {
  std::vector<std::optional<SavedPlace>> places(world_.npcs.size());
  for (NpcIndex index = 0; index < places.size(); ++index) places[index] = simulation_->Save(index);
  simulation_ = std::make_unique<Simulation>(world_, now() + downtime, now(), places);
  Listen();
}

std::string Town::Doing(NpcIndex index) const {
  const Npc& record = npc(index);
  if (record.state == State::kTalking) return "talking";
  if (record.state == State::kAtPlace) return "at " + world_.markers[record.place.marker].id;
  return std::string(NameOf(record.state)) + " to " + world_.markers[record.goal.marker].id;
}

std::vector<std::string> Town::TakeDiary() { return std::exchange(diary_, {}); }

void Town::Listen() {
  simulation_->set_listener([this](const Transition& transition) {
    transitions_.push_back(transition);
    diary_.push_back(content::FormatTime(transition.time) + " " + Doing(transition.npc));
    if (on_transition) on_transition(transition);
  });
}

}  // namespace belfry::sim
