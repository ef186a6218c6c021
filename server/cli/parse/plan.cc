#include "cli/parse/plan.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <optional>
#include <string>
#include <vector>

#include "base/spelling.h"
#include "cli/parse/duration.h"
#include "cli/parse/lengths.h"

namespace belfry::cli {
namespace {

std::optional<Offset> TakeOffset(WordList& args) {
  const std::optional<std::string> offset = args.Take("offset", ValueType::kLengths);
  return offset ? std::optional(ReadOffset(*offset, args.warn())) : std::nullopt;
}

// Each of `markers`, with the other fields of `spot`.
std::vector<Place> PlacesAt(const std::vector<std::string>& markers, Place spot) {
  std::vector<Place> places;
  places.reserve(markers.size());
  for (const std::string& marker : markers) {
    if (absl::ascii_isdigit(marker.front())) {
      throw UsageError(base::Quoted(marker) +
                       " is no marker; if it is part of a length or a duration, give it a unit");
    }
    spot.marker = marker;
    places.push_back(spot);
  }
  return places;
}

// The leader may be `named` after the mode, or by its key.
void SetFormation(const std::vector<std::string>& named, const Place& spot, Plan& plan) {
  if (named.size() + (plan.leader_id.empty() ? 0 : 1) != 1) {
    throw UsageError("name one NPC or crowd to follow: write follow LEADER");
  }
  if (spot.facing_deg) throw UsageError("a follower faces as its leader does: leave facing out");
  if (!named.empty()) plan.leader_id = named[0];
  plan.radius_mm = spot.radius_mm;
}

// One duration, a wanderer's least and most, or one for each stop of a patrol.
void SetWaits(const std::string& text, Plan& plan) {
  const std::vector<std::string> waits = ReadList(text);
  const bool wanders = plan.mode == Mode::kWander;
  if (waits.size() <= 1) {
    plan.wait = ReadDuration(text);
    if (wanders) plan.longest_wait = plan.wait;  // Or else a wait of 0 would mean the default.
  } else if (wanders && waits.size() == 2) {
    plan.wait = ReadDuration(waits[0]);
    plan.longest_wait = ReadDuration(waits[1]);
  } else if (plan.mode == Mode::kPatrol && waits.size() == plan.places.size()) {
    for (size_t i = 0; i < waits.size(); ++i) plan.places[i].wait = ReadDuration(waits[i]);
  } else {
    throw UsageError(absl::StrCat(base::Quoted(text), " is ", waits.size(),
                                  " waits: write one, a wanderer's LEAST,MOST, or one for each "
                                  "stop of a patrol"));
  }
}

// Takes the keys that say what the NPC does once it is there.
void TakeAct(WordList& args, Plan& plan) {
  args.Take("talk", plan.talk,
            [](const std::string& word) { return ReadName<TalkPolicy>("talk", word); });
  plan.animations = args.TakeList("animations");
  plan.topics = args.TakeList("topics");
  plan.animals = args.TakeList("animals");
  plan.with = args.TakeList("with");
  plan.data_json = args.Take("data").value_or("");
}

}  // namespace

Plan ReadPlan(WordList args) {
  Plan plan;
  const std::optional<Offset> offset = TakeOffset(args);  // For a follower, 0,0 is not the default.
  Place spot = TakeSpot(args);
  spot.offset = offset.value_or(Offset());
  const std::optional<std::string> waits = args.Take("wait", ValueType::kDurations);
  TakeAct(args, plan);
  plan.when = TakeCondition(args);
  plan.any_of = PlacesAt(args.TakeList("any-of"), spot);
  plan.room = args.Take("room").value_or("");
  plan.leader_id = args.Take("leader").value_or("");

  const std::vector<std::string> words = args.Rest();
  if (words.empty()) throw UsageError("a plan is missing: write MODE [MARKER...]");
  plan.mode = ReadName<Mode>("mode", words[0]);
  const std::vector<std::string> named = ReadList(absl::StrJoin(Words(words).subspan(1), ","));
  if (plan.mode == Mode::kFollow) {
    SetFormation(named, spot, plan);
    plan.offset = offset;
  } else if (named.empty() && plan.any_of.empty() && spot != Place()) {
    throw UsageError("offset, radius and facing need a marker");
  } else {
    plan.places = PlacesAt(named, spot);
  }
  if (waits) SetWaits(*waits, plan);
  return plan;
}

Condition TakeCondition(WordList& args) {
  Condition when;
  when.seasons = args.TakeList("seasons");
  when.weekdays = args.TakeList("weekdays");
  for (const std::string& day : args.TakeList("days")) {
    when.days.push_back(ReadInteger(day));
  }
  when.flags = args.TakeList("flags");
  when.not_flags = args.TakeList("not-flags");
  args.Take("chance", when.chance, ReadChance);
  return when;
}

Place TakeSpot(WordList& args) {
  Place place{.offset = TakeOffset(args).value_or(Offset())};
  args.TakeLength("radius", place.radius_mm, content::Measure::kRadius);
  args.Take("facing", place.facing_deg, ReadInteger);
  return place;
}

}  // namespace belfry::cli
