#include "sim/schedule/wander.h"

#include <algorithm>
#include <limits>

namespace belfry::sim {
namespace {

using content::Draw;

constexpr int kTriesForSecondPoint = 8;
constexpr int kTriesNearMiddle = 4;

// Shorter pairs would flood the simulation with events.
constexpr GameDuration kShortestPair = std::chrono::seconds(2);

// What each draw of a pair is for.
enum class Purpose : uint8_t { kFirstPoint, kSecondPoint, kWait };

Draw For(Draw draw, Purpose purpose) { return draw.With(static_cast<int64_t>(purpose)); }

GameDuration DurationBetween(Draw draw, GameDuration least, GameDuration most) {
  const int64_t spread =
      std::min<int64_t>((most - least).count(), std::numeric_limits<int32_t>::max());
  return least + GameDuration(draw.Between(0, spread));
}

}  // namespace

Wander::Wander(const Planner& planner, const Choice& choice, GameTime start, GameTime leave)
    : traits_(planner.person().traits()),
      plan_(*choice.plan),
      place_(plan_.places[choice.place]),
      area_(planner.context().WanderAreaAt(choice.stop.spot.marker, place_)),
      own_(choice.stop),
      world_(planner.context().world()),
      draw_(Draw(world_.seed).With(planner.person().seed()).With(base::ToMillis(start))),
      start_(start) {
  // A pair by way of the middle always fits. Two random points of a disc are 0.9 radii apart on
  // average. NPCs differ a little, so that they do not move in step.
  const GameDuration across = WalkingTime(area_.reach());
  const GameDuration least = std::max(kShortestPair, 2 * (plan_.waits->shortest + across));
  const GameDuration usual =
      plan_.waits->shortest + plan_.waits->longest + 2 * WalkingTime(area_.reach() * 9 / 10);
  const GameDuration spread = (plan_.waits->longest - plan_.waits->shortest) / 2 + across / 8;
  period_ = std::max(least, usual - spread / 2) + DurationBetween(draw_.With(-1), {}, spread);
  if (area_.reach() == 0) return;
  if (leave == kNever) {
    whole_pairs_ = std::numeric_limits<int64_t>::max() - 1;
    return;
  }
  const GameDuration span = std::max(GameDuration(0), leave - plan_.waits->shortest - start);
  whole_pairs_ = span / period_;
  const GameDuration rest = span % period_;
  const GameDuration shortest_walk = WalkingTime(area_.reach() / 8);
  if (rest >= std::max(kShortestPair, 2 * (plan_.waits->shortest + shortest_walk)))
    last_span_ = rest;
}

WanderStop Wander::InForceAt(GameTime time) const {
  const int64_t number = NumberAt(time);
  if (number < 0) return {own_, start_, kNever};
  const Pair pair = PairNumbered(number);
  if (time < pair.reach_second) return FirstStopOf(pair, number);
  return time < pair.end ? SecondStopOf(pair) : StopAfter(pair, number);
}

WanderStop Wander::DueAt(GameTime time) const {
  const int64_t number = NumberAt(time);
  if (number < 0) return {own_, start_, kNever};
  const Pair pair = PairNumbered(number);
  if (time < pair.leave_first) return FirstStopOf(pair, number);
  return time < pair.leave_second ? SecondStopOf(pair) : StopAfter(pair, number);
}

// The last pair that has begun, or else the first. -1 if there is none.
int64_t Wander::NumberAt(GameTime time) const {
  return std::min(last_pair(), std::max(time - start_, GameDuration(0)) / period_);
}

Wander::Pair Wander::PairNumbered(int64_t number, const Footing& first) const {
  const GameDuration span = number < whole_pairs_ ? period_ : last_span_;
  const Draw draw = draw_.With(number);
  const Footing next = FirstPointOf(number + 1);
  const Point second = SecondPoint(first, next, span, For(draw, Purpose::kSecondPoint));

  const GameDuration out = WalkingTime(nav::Distance(first.point, second));
  const GameDuration walks = out + WalkingTime(nav::Distance(second, next.point));
  const GameDuration waits = std::min(span - walks, 2 * plan_.waits->longest);
  const GameDuration first_wait = DurationBetween(
      For(draw, Purpose::kWait), std::max(plan_.waits->shortest, waits - plan_.waits->longest),
      std::min(plan_.waits->longest, waits - plan_.waits->shortest));
  const GameDuration first_walk =
      walks == GameDuration(0) ? (span - waits) / 2
                               : nav::ShareRoundedDown(span - waits, out.count(), walks.count());

  Pair pair{first.point, second, next, start_ + number * period_};
  pair.leave_first = pair.begin + first_wait;
  pair.reach_second = pair.leave_first + first_walk;
  pair.leave_second = pair.reach_second + waits - first_wait;
  pair.end = pair.begin + span;
  return pair;
}

Footing Wander::FirstPointOf(int64_t number) const {
  if (number > 0 && number < whole_pairs_) {
    return area_.PointInSight(For(draw_.With(number), Purpose::kFirstPoint));
  }
  const Point& own = own_.spot.point;
  return IsOnGround(area_.middle()) ? Footing{own, FootingAt(world_, own).triangle} : Footing{own};
}

// The first candidate whose two walks leave waits within their range, or else the furthest that
// leaves the shortest waits, or else one ever nearer to the middle. In the short last pair a
// candidate is brought nearer until it fits.
Point Wander::SecondPoint(const Footing& first, const Footing& next, GameDuration span,
                          Draw draw) const {
  const GameDuration most = span - 2 * plan_.waits->shortest;
  const GameDuration enough = span - 2 * plan_.waits->longest;
  const auto walks_by = [&](const Point& point) {
    return WalkingTime(nav::Distance(first.point, point)) +
           WalkingTime(nav::Distance(point, next.point));
  };
  const Point& fallback = span == period_ ? area_.middle().point : first.point;
  Point best = fallback;
  GameDuration longest(-1);
  for (int i = 0; i < kTriesForSecondPoint + kTriesNearMiddle; ++i) {
    const int extra_try = i + 1 - kTriesForSecondPoint;
    if (longest >= (extra_try > 0 ? GameDuration(0) : std::max(enough, GameDuration(0)))) break;
    Point candidate = area_.Candidate(draw.With(i));
    if (extra_try > 0) candidate = PartWay(fallback, candidate, 1, 2 << extra_try);
    if (span < period_) {
      candidate = nav::Between(first.point, candidate, most * 9 / 10, walks_by(candidate));
    }
    const std::optional<Footing> reached = area_.Hop(first, candidate);
    if (!reached) continue;
    const GameDuration walks = walks_by(reached->point);
    if (walks > most || walks <= longest) continue;
    const std::optional<Footing> back = area_.Hop(next, reached->point);
    if (!back || !IsOnSameStorey(back->point, reached->point)) continue;
    best = reached->point;
    longest = walks;
  }
  return best;
}

GameDuration Wander::WalkingTime(int64_t length) const {
  if (traits_.walk_mm_per_minute) return TimeAtSpeed(length, *traits_.walk_mm_per_minute);
  return length == 0 ? GameDuration(0) : TravelTimeWithinMarker(traits_);
}

WanderStop Wander::FirstStopOf(const Pair& pair, int64_t number) const {
  if (number == 0) return {own_, start_, pair.leave_first};
  return StopAt(pair.first, PairNumbered(number - 1).second, pair.begin, pair.leave_first);
}

WanderStop Wander::SecondStopOf(const Pair& pair) const {
  return StopAt(pair.second, pair.first, pair.reach_second, pair.leave_second);
}

WanderStop Wander::StopAfter(const Pair& pair, int64_t number) const {
  const bool is_last = number == last_pair();
  const GameTime set_off = is_last ? kNever : PairNumbered(number + 1, pair.next).leave_first;
  return StopAt(pair.next.point, pair.second, pair.end, set_off);
}

// It faces the way that it came, unless its place says otherwise.
WanderStop Wander::StopAt(const Point& point, const Point& from, GameTime start,
                          GameTime set_off) const {
  const Facing facing =
      place_.facing ? own_.facing : nav::Heading(from, point).value_or(own_.facing);
  return {{{own_.spot.marker, point}, facing}, start, set_off, Hop{from, 2 * place_.radius}};
}

Point WanderersSpot(const ScheduleContext& context, NpcIndex npc, MarkerIndex marker,
                    const content::Place& place) {
  const Draw draw = Draw(context.world().seed).With(context.roster()[npc].seed());
  return context.WanderAreaAt(marker, place).PointInSight(draw).point;
}

}  // namespace belfry::sim
