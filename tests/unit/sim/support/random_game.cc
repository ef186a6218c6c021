#include "unit/sim/support/random_game.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using base::kDay;
using enum Action;

WorldGenerator::Terrain TerrainOf(uint64_t seed) {
  using enum WorldGenerator::Terrain;
  return std::array{kAlwaysOpen, kClosingRoads, kAlwaysOpen, kLevel}.at(seed % 4);
}

WorldGenerator::Life LifeOf(uint64_t seed) {
  return seed / 4 % 2 == 0 ? WorldGenerator::Life::kPlain : WorldGenerator::Life::kLively;
}

GameTime AnEvening(test::SeededRandom& rng) {
  const GameTime midnight(rng.Uniform(-6, 6) * kDay);
  return midnight + 18h + rng.Uniform(0, 72) * 5min;
}

GameTime NextQuarterOfAnHour(GameTime time) {
  return std::chrono::floor<std::chrono::duration<int64_t, std::ratio<900>>>(time) + 15min;
}

// Of the content or spawned, present or not.
std::vector<std::string> EveryId() {
  std::vector<std::string> ids = {"t:guest1", "t:guest2"};
  for (int i = 0; i < WorldGenerator::kPeople; ++i) ids.push_back("t:p" + std::to_string(i));
  return ids;
}

}  // namespace

std::string_view NameOf(Action action) {
  constexpr std::array<std::string_view, kKindsOfAction> kNames = {
      "wait",   "jump", "talk", "end talk", "flag",  "animals", "order",  "raid",
      "cancel", "take", "move", "release",  "spawn", "remove",  "reload", "restart"};
  return kNames.at(static_cast<size_t>(action));
}

RandomGame::RandomGame(uint64_t seed)
    : rng_(seed),
      generator_(rng_, TerrainOf(seed), LifeOf(seed)),
      town_(generator_.Generate(), AnEvening(rng_)) {}

GameTime RandomGame::NextTime() {
  const GameTime now = town_.now();
  const int64_t roll = rng_.Uniform(0, 9);
  if (roll < 3) return now;
  if (roll < 4) return now + 1ms;
  if (roll < 6) return NextQuarterOfAnHour(now);
  const GameTime some_minutes_on = now + rng_.Uniform(1, rng_.Pick({60'000, 1'200'000})) * 1ms;
  if (roll < 9) return some_minutes_on;
  const std::optional<NpcIndex> someone = Someone([](const Npc&) { return true; });
  if (!someone) return now;
  return std::clamp(town_.npc(*someone).next_event - rng_.Uniform(0, 1) * 1ms, now, now + 1h);
}

Action RandomGame::Play() {
  const GameDuration hour = town_.now() - base::MidnightBefore(town_.now());
  const bool all_rest = hour > 9h && hour < 17h;
  const Action action = all_rest ? kJump
                        : rng_.OneIn(3)
                            ? rng_.Pick({kTalk, kTalk, kEndTalk, kEndTalk, kCancel, kRelease})
                            : rng_.Uniform<Action>(0, kKindsOfAction - 1);
  return Do(action) ? action : kWait;
}

Action RandomGame::PlayStaged() {
  town_.meanwhile = [this] {
    if (rng_.OneIn(20)) Do(rng_.Pick({kTalk, kTalk, kEndTalk, kEndTalk, kTake, kMove, kRelease}));
  };
  const Action action =
      rng_.Pick({kWait, kJump, kFlag, kAnimals, kOrder, kRaid, kCancel, kSpawn, kRemove, kReload});
  if (action == kWait) town_.Apply(PassingTime(NextTime()));
  const bool is_done = Do(action);
  town_.meanwhile = {};
  return is_done ? action : kWait;
}

std::optional<Action> RandomGame::EndAnInterruption() {
  const std::array endings = {kEndTalk, kCancel, kRelease};
  const auto first = rng_.Uniform<size_t>(0, 2);
  for (size_t i = first; i < first + endings.size(); ++i) {
    if (const Action action = endings.at(i % endings.size()); Do(action)) return action;
  }
  return std::nullopt;
}

bool RandomGame::Do(Action action) {
  switch (action) {
    case kWait:
      return true;
    case kJump:
      return Jump();
    case kTalk:
      return Talk();
    case kEndTalk:
      return EndTalk();
    case kFlag:
      return SetFlag();
    case kAnimals: {
      using Animals = std::optional<std::vector<std::string>>;
      const std::string marker = rng_.PickFrom(town_.world().markers).id;
      town_.SetAnimals(marker, rng_.Pick<Animals>({std::nullopt, Animals(std::in_place),
                                                   Animals(std::in_place, 1, "t:dog")}));
      return true;
    }
    case kOrder:
      return GiveOrder();
    case kRaid:
      return rng_.OneIn(2) && StartRaid();
    case kCancel:
      return Cancel();
    case kTake:
    case kMove:
    case kRelease:
      return Control(action);
    case kSpawn:
      return Spawn();
    case kRemove:
      return Remove();
    case kReload:
      return rng_.OneIn(2) && Reload();
    case kRestart:
      town_.Restart();
      return true;
  }
  return false;
}

bool RandomGame::Jump() {
  const GameTime now = town_.now();
  const GameTime time = rng_.Pick({AnEvening(rng_), now - 1ms, now - 30min, now + 2h + 1ms});
  if (!town_.simulation().IsJump(time)) return false;
  town_.Set(time);
  return true;
}

bool RandomGame::SetFlag() {
  const std::string flag = rng_.Pick({"rain", "fair"});
  if (!town_.world().flag_schedules.empty() && !rng_.OneIn(3)) {
    town_.SetFlag(flag, std::nullopt);
  } else {
    town_.Toggle(flag);
  }
  return true;
}

bool RandomGame::Talk() {
  const bool must_move = rng_.OneIn(2);
  const std::optional<NpcIndex> someone = Someone([&](const Npc& npc) {
    return TalkPolicyOf(npc) != TalkPolicy::kNone && (npc.moving() || !must_move);
  });
  if (someone) town_.simulation().BeginTalk(*someone, Somewhere());
  return someone.has_value();
}

bool RandomGame::EndTalk() {
  const std::optional<NpcIndex> talker = Someone([](const Npc& npc) { return npc.has_talker; });
  if (!talker) return false;
  town_.EndTalk(*talker);
  return true;
}

// Its plans are those of any entry, or lead where there is no way.
bool RandomGame::GiveOrder() {
  Order order{
      .npc_ids = SomeIds(), .priority = rng_.Uniform<int32_t>(0, 1), .hurry = rng_.OneIn(3)};
  order.plans = rng_.PickFrom(rng_.PickFrom(town_.world().routines).entries).plans.ToVector();
  if (rng_.OneIn(8)) order.plans.insert(order.plans.begin(), town_.PlanTo(Mode::kVisit, "island"));
  if (rng_.OneIn(4)) {
    Plan chat = town_.PlanTo(Mode::kChat, "home");
    chat.act = Act{.mode = Mode::kChat, .with = {"t:guest2"}};
    order.plans.insert(order.plans.begin(), chat);
  }
  if (rng_.OneIn(2)) order.start = InAWhile() - rng_.Pick({0min, 0min, 15min});
  if (!rng_.OneIn(4)) order.until = std::max(InAWhile(), order.start.value_or(kLongAgo) + 15min);

  const std::vector<Order> present = town_.directions().orders;
  std::optional<Serial> replaced;
  if (!present.empty() && rng_.OneIn(4)) replaced = rng_.PickFrom(present).serial;
  town_.Give(std::move(order), replaced);
  return true;
}

bool RandomGame::StartRaid() {
  const Point middle = Somewhere();
  const int32_t size = rng_.Pick({0, 4000, 20'000});
  Raid raid{.area = rng_.Pick<Area>({nav::Circle{middle, size}, nav::Circle{middle, size},
                                     nav::Grown(nav::BoxAround(middle, middle), size),
                                     nav::NamedNpcs{SomeIds()}, nav::Everything()}),
            .until = InAWhile()};
  if (!rng_.OneIn(4)) {
    raid.defence = {town_.PlanTo(Mode::kDefend, rng_.PickFrom(town_.world().markers).id)};
  }
  town_.Start(std::move(raid));
  return true;
}

bool RandomGame::Cancel() {
  const Directions directions = town_.directions();
  std::vector<Serial> serials(directions.orders.size());
  std::ranges::transform(directions.orders, serials.begin(), &Order::serial);
  for (const Raid& raid : directions.raids) serials.push_back(raid.serial);
  if (!serials.empty()) town_.Cancel(rng_.PickFrom(serials));
  return !serials.empty();
}

bool RandomGame::Control(Action action) {
  const std::optional<NpcIndex> someone =
      Someone([&](const Npc& npc) { return (npc.driver == Driver::kGame) != (action == kTake); });
  if (!someone) return false;
  if (action == kTake) town_.simulation().TakeControl(*someone, rng_.OneIn(2));
  if (action == kMove) town_.Move(Somewhere(), *someone);
  if (action == kRelease) town_.LetGo(*someone);
  return true;
}

bool RandomGame::Spawn() {
  std::vector<std::string> absent = EveryId();
  std::erase_if(absent, [&](const std::string& id) {
    const bool can_come = id.starts_with("t:guest") || FindPerson(town_.world(), id);
    return !can_come || town_.simulation().roster().Find(id);
  });
  if (absent.empty()) return false;
  const std::string& routine = rng_.PickFrom(town_.world().routines).id;
  town_.Spawn(rng_.PickFrom(absent), routine);
  return true;
}

bool RandomGame::Remove() {
  const std::optional<NpcIndex> someone = Someone([&](const Npc&) { return rng_.OneIn(10); });
  if (someone) town_.Remove(*someone, rng_.OneIn(2) ? InAWhile() : kNever);
  return someone.has_value();
}

bool RandomGame::Reload() {
  for (int64_t edits = rng_.Uniform(0, 3); edits > 0; --edits) generator_.Edit(rng_);
  town_.Reload(generator_.Generate(&town_.world()));
  return true;
}

template <typename Predicate>
std::optional<NpcIndex> RandomGame::Someone(Predicate suits) {
  std::vector<NpcIndex> npcs;
  for (const NpcIndex index : town_.simulation().roster().by_id()) {
    if (suits(town_.npc(index))) npcs.push_back(index);
  }
  if (npcs.empty()) return std::nullopt;
  return rng_.PickFrom(npcs);
}

std::vector<std::string> RandomGame::SomeIds() {
  std::vector<std::string> ids;
  for (const std::string& id : EveryId()) {
    if (rng_.OneIn(3)) ids.push_back(id);
  }
  return ids;
}

// On a marker, or anywhere in a marker's space.
Point RandomGame::Somewhere() {
  Point point = rng_.PickFrom(town_.world().markers).at;
  if (rng_.OneIn(3)) return point;
  point.x = rng_.Uniform<int32_t>(-WorldGenerator::kHalfWidthMm, WorldGenerator::kHalfWidthMm);
  point.y = rng_.Uniform<int32_t>(-WorldGenerator::kHalfWidthMm, WorldGenerator::kHalfWidthMm);
  return point;
}

GameTime RandomGame::InAWhile() {
  const GameTime time = town_.now() + rng_.Uniform(1, 3'600'000) * 1ms;
  return rng_.OneIn(3) ? time : NextQuarterOfAnHour(time);
}

}  // namespace belfry::sim
