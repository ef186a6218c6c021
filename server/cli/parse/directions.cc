#include "cli/parse/directions.h"

#include <absl/strings/str_join.h>

#include <utility>

#include "base/keyword.h"
#include "cli/parse/duration.h"
#include "cli/parse/lengths.h"
#include "cli/parse/plan.h"

namespace belfry::cli {
namespace {

using base::WrittenTime;

std::string AsText(const std::string& word) { return word; }

uint32_t ReadCount(const std::string& word) {
  const int32_t count = ReadInteger(word);
  if (count < 1) throw UsageError(word + " is too few: write 1 or more");
  return count;
}

// Unset if none of the three is given.
std::optional<Feelings> TakeFeelings(WordList& args) {
  Feelings feelings;
  bool any = false;
  for (const auto& [key, scale] : {std::pair{"trust", &feelings.trust},
                                   {"fear", &feelings.fear},
                                   {"intimacy", &feelings.intimacy}}) {
    const std::optional<std::string> value = args.Take(key);
    if (value) *scale = ReadInteger(*value);
    any |= value.has_value();
  }
  return any ? std::optional(feelings) : std::nullopt;
}

// An expiry as parsed: `until` may not name a day.
struct WrittenExpiry {
  std::optional<WrittenTime> until;
  std::optional<GameDuration> duration;

  Expiry On(GameTime today) const {
    if (until) return until->On(today);
    return duration ? Expiry(*duration) : Expiry();
  }
};

WrittenExpiry TakeExpiry(WordList& args) {
  WrittenExpiry expiry;
  args.Take("until", expiry.until, ReadTime, ValueType::kTime);
  args.Take("for", expiry.duration, ReadDuration, ValueType::kDuration);
  if (expiry.until && expiry.duration) throw UsageError("give either until or for, not both");
  return expiry;
}

Newcomer::Variant ReadVariant(WordList args) {
  Condition when = TakeCondition(args);
  const std::vector<std::string> words = args.Rest();
  if (words.size() != 1) throw UsageError("write variant ROUTINE KEY=VALUE...");
  return {std::move(when), words[0]};
}

}  // namespace

Undated<Order> ReadOrder(Words words, const WarningSink& warn) {
  if (words.size() < 2) throw UsageError("write an order as NPC[,NPC...] MODE [MARKER...]");
  std::string npcs = words[0];
  const size_t more = ContinueValue(ValueType::kList, npcs, words.subspan(1));
  Order order{.npc_ids = ReadList(npcs)};
  WordList args(words.subspan(1 + more), warn);
  std::optional<WrittenTime> start;
  args.Take("id", order.id, AsText);
  args.Take("start", start, ReadTime, ValueType::kTime);
  const WrittenExpiry expiry = TakeExpiry(args);
  args.Take("priority", order.priority, ReadInteger);
  args.Take("hurry", order.hurry, ReadSwitch);
  for (const WordList& plan : args.SplitAt("else")) order.plans.push_back(ReadPlan(plan));

  return [=](GameTime today) {
    Order dated = order;
    if (start) dated.start = start->On(today);
    dated.expiry = expiry.On(today);
    return dated;
  };
}

Undated<Raid> ReadRaid(Words words, const WarningSink& warn) {
  WordList args(words, warn);
  Raid raid{.id = args.Take("id").value_or(""), .area = TakeArea(args)};
  const WrittenExpiry expiry = TakeExpiry(args);
  Place rally = TakeSpot(args);
  args.Take("rally", rally.marker, AsText);
  args.Finish();
  if (!expiry.until && !expiry.duration) throw UsageError("a raid must end: give until or for");
  if (rally != Place()) {
    if (rally.marker.empty()) throw UsageError("offset, radius and facing need a rally");
    raid.rally = rally;
  }

  return [=](GameTime today) {
    Raid dated = raid;
    dated.expiry = expiry.On(today);
    return dated;
  };
}

Newcomer ReadNewcomer(Words words, const WarningSink& warn) {
  Newcomer npc;
  WordList args(words, warn);
  args.Take("name", npc.name, AsText);
  args.Take("routine", npc.routine, AsText);
  args.Take("home", npc.home, AsText);
  args.Take("max-talkers", npc.max_talkers, ReadCount);
  args.Take("max-talk", npc.max_talk, ReadDuration, ValueType::kDuration);
  args.Take("travel", npc.travel, ReadDuration, ValueType::kDuration);
  args.TakeLength("speed", npc.walk_mm_per_minute, content::Measure::kSpeed);
  args.Take("data", npc.data_json, AsText);
  npc.relationship = TakeFeelings(args).value_or(Feelings());

  const std::vector<WordList> parts = args.SplitAt("variant");
  const std::vector<std::string> ids = parts[0].Rest();
  if (ids.size() != 1) throw UsageError("name one NPC to spawn, and the rest as KEY=VALUE");
  npc.id = ids[0];
  for (const WordList& part : std::span(parts).subspan(1))
    npc.variants.push_back(ReadVariant(part));
  return npc;
}

Undated<Removal> ReadRemoval(Words words) {
  WordList args(words);
  const WrittenExpiry expiry = TakeExpiry(args);
  const std::vector<std::string> npcs = ReadList(absl::StrJoin(args.Rest(), ","));
  if (npcs.empty()) throw UsageError("name at least one NPC to remove");
  return [=](GameTime today) { return Removal{npcs, expiry.On(today)}; };
}

FlagChange ReadFlagChange(const std::string& name, const std::string& value) {
  if (base::IsKeyword(value, "reset")) return {.reset = {name}};
  try {
    return {.set = {{name, ReadSwitch(value)}}};
  } catch (const UsageError& error) {
    throw UsageError(std::string(error.what()) + "; write on, off or reset");
  }
}

Interaction ReadInteraction(const std::string& npc, const std::string& player, Words words) {
  WordList args(words);
  Interaction interaction{.npc_id = npc, .player_id = player, .amounts = TakeFeelings(args)};
  const std::vector<std::string> ids = args.Rest();
  if (ids.size() > 1) throw UsageError("name at most one interaction");
  if (!ids.empty()) interaction.interaction_id = ids[0];
  return interaction;
}

Pose ReadPose(Words words, const WarningSink& warn) {
  Pose pose;
  WordList args(words);
  args.Take("facing", pose.facing_deg, ReadInteger);
  pose.position = ReadPoint(args.Rest(), warn);
  return pose;
}

Area TakeArea(WordList& args) {
  const std::optional<std::string> circle = args.Take("circle", ValueType::kLengths);
  const std::optional<std::string> box = args.Take("box", ValueType::kLengths);
  const std::optional<std::string> npcs = args.Take("npcs", ValueType::kList);
  const std::string space = args.Take("space").value_or("");
  if (circle ? box || npcs : box && npcs) throw UsageError("give only one of circle, box and npcs");

  if (circle) return ReadCircle(*circle, space, args.warn());
  if (box) return ReadBox(*box, space, args.warn());
  if (!space.empty()) throw UsageError("space needs a circle or a box");
  return npcs ? Area(NamedNpcs{ReadList(*npcs)}) : Everything();
}

}  // namespace belfry::cli
