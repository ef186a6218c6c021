#include "codec/decode_plan.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "base/spelling.h"
#include "codec/encode.h"
#include "content/link/chance_keys.h"
#include "content/link/link_plan.h"
#include "content/link/weekdays.h"
#include "content/model/limits.h"
#include "content/model/zones.h"

namespace belfry::codec {
namespace {

using content::Mode;
using content::TalkPolicy;

// Makes drafts of messages, and is then their LinkContext. A Location's offset is a position in its
// list of field paths.
class PlanDecoder : public content::LinkContext {
 public:
  explicit PlanDecoder(RequestReader& read) : read_(read) {}

  content::ConditionDraft Decode(const std::string& field, const v1::Condition& condition) {
    content::ConditionDraft when{
        .seasons = References(field + ".seasons", condition.seasons()),
        .weekdays = References(field + ".weekdays", condition.weekdays()),
        .flags = References(field + ".flags", condition.flags()),
        .not_flags = References(field + ".not_flags", condition.not_flags())};
    const content::Location days = At(field + ".days");
    for (const int day : condition.days()) when.days.push_back({day, days});
    if (condition.has_chance()) {
      const bool is_valid = condition.chance() >= 0 && condition.chance() <= 1;
      read_.Require(is_valid, field + ".chance", "must be from 0 to 1, such as 0.3 for 30%");
      if (is_valid) when.chance = content::ChanceDraft::Of(condition.chance());
    }
    return when;
  }

  content::PlaceDraft Decode(const std::string& field, const v1::Place& place) {
    read_.Between(field + ".radius_mm", place.radius_mm(), 0, base::kMaxCoordinate);
    const auto& offset = place.offset();
    content::PlaceDraft draft{.marker = content::Name{place.marker(), At(field + ".marker")},
                              .place = {.offset = {offset.x_mm(), offset.y_mm(), offset.z_mm()},
                                        .radius = place.radius_mm()}};
    if (place.has_facing_deg())
      draft.place.facing = read_.Facing(field + ".facing_deg", place.facing_deg());
    if (place.has_wait_ms()) draft.wait = DecodeWait(field + ".wait_ms", place.wait_ms());
    return draft;
  }

  content::PlanDraft Decode(const std::string& field, const v1::Plan& plan) {
    content::PlanDraft draft{.where = At(field),
                             .act = DecodeAct(field, plan),
                             .when = Decode(field + ".when", plan.when())};
    DecodePlaces(field, plan, draft);
    if (plan.wait_ms() != 0 || (plan.has_longest_wait_ms() && draft.act.mode == Mode::kWander)) {
      draft.wait = DecodeWait(field + ".wait_ms", plan.wait_ms());
    }
    if (plan.has_longest_wait_ms()) {
      draft.longest_wait = DecodeWait(field + ".longest_wait_ms", plan.longest_wait_ms());
    }
    DecodeFollowing(field, plan, draft);
    return draft;
  }

  std::optional<uint32_t> Resolve(Kind kind, const content::Name& name) override {
    const uint32_t index = Lookup(kind, fields_[name.where.offset], name.text);
    return read_.ok() ? std::optional(index) : std::nullopt;
  }

  std::optional<int> DaysPerSeason() const override {
    return read_.world().calendar.days_per_season;
  }

  void Refuse(content::Location where, const Problem& problem) override {
    const std::string& field = fields_[where.offset];
    read_.Require(false, problem.of_parent ? field.substr(0, field.rfind('.')) : field,
                  problem.in_request);
  }

 private:
  content::Location At(std::string field) {
    fields_.push_back(std::move(field));
    return {.offset = fields_.size() - 1};
  }

  std::vector<content::Name> References(std::string field, const Strings& texts) {
    const content::Location where = At(std::move(field));
    std::vector<content::Name> names;
    for (const std::string& text : texts) names.push_back({text, where});
    return names;
  }

  content::Given<base::GameDuration> DecodeWait(const std::string& field, int64_t ms) {
    const int64_t most = base::GameDuration(content::kMaxWait).count();
    return {base::GameDuration(read_.Between(field, ms, 0, most)), At(field)};
  }

  void DecodePlaces(const std::string& field, const v1::Plan& plan, content::PlanDraft& draft) {
    const bool has_alternatives = !plan.any_of().empty();
    const auto& places = has_alternatives ? plan.any_of() : plan.places();
    const std::string list = field + (has_alternatives ? ".any_of" : ".places");
    read_.Require(!has_alternatives || plan.places().empty(), list, "cannot be given with places");
    draft.places_where = At(list);
    if (has_alternatives) draft.any_of = draft.places_where;
    // One beyond the limit is enough for the linker to refuse.
    const int count = std::min<int>(places.size(), content::kMaxStops + 1);
    for (int i = 0; i < count; ++i) draft.places.push_back(Decode(Item(list, i), places[i]));
    if (!plan.room().empty()) draft.room = {plan.room(), At(field + ".room")};
  }

  void DecodeFollowing(const std::string& field, const v1::Plan& plan, content::PlanDraft& draft) {
    if (!plan.leader_id().empty()) {
      const std::string leader = field + ".leader_id";
      draft.act.leader = read_.Name(leader, plan.leader_id(), content::ContentIdProblem);
      draft.leader = {*draft.act.leader, At(leader)};
      RequireLeaderInZone(read_, leader, draft.act.leader);
    }
    if (const auto& offset = plan.offset(); plan.has_offset()) {
      draft.offset = {{offset.x_mm(), offset.y_mm(), offset.z_mm()}, At(field + ".offset")};
    }
    if (plan.radius_mm() != 0) {
      read_.Between(field + ".radius_mm", plan.radius_mm(), 0, content::kMaxFollowOffsetMm);
      draft.radius = {plan.radius_mm(), At(field + ".radius_mm")};
    }
  }

  content::Act DecodeAct(const std::string& field, const v1::Plan& plan) {
    using content::ContentIdProblem;
    using content::kMaxNames;
    using content::NameProblem;
    return {
        .mode = DecodeMode(field + ".mode", plan.mode()),
        .talk = DecodeTalk(field + ".talk", plan.talk()),
        .animations = read_.Names(field + ".animations", plan.animations(), kMaxNames, NameProblem),
        .topics = read_.Names(field + ".topics", plan.topics(), kMaxNames, NameProblem),
        .animals =
            read_.Names(field + ".animals", plan.animals(), content::kMaxAnimals, ContentIdProblem),
        .with =
            read_.Names(field + ".with_npc_ids", plan.with_npc_ids(), kMaxNames, ContentIdProblem),
        .data = read_.Data(field + ".data_json", plan.data_json())};
  }

  Mode DecodeMode(const std::string& field, v1::Mode mode) {
    for (const Mode known :
         {Mode::kHome, Mode::kSleep, Mode::kWork, Mode::kVisit, Mode::kChat, Mode::kSit, Mode::kPet,
          Mode::kPatrol, Mode::kWander, Mode::kFollow, Mode::kAway}) {
      if (Encode(known) == mode) return known;
    }
    read_.Require(
        false, field,
        "must be home, sleep, work, visit, chat, sit, pet, patrol, wander, follow or away");
    return Mode::kHome;
  }

  TalkPolicy DecodeTalk(const std::string& field, v1::TalkPolicy policy) {
    for (const TalkPolicy known :
         {TalkPolicy::kHold, TalkPolicy::kNone, TalkPolicy::kServe, TalkPolicy::kNever}) {
      if (Encode(known) == policy) return known;
    }
    read_.Require(policy == v1::TALK_POLICY_UNSPECIFIED, field,
                  "must be hold, none, serve or never");
    return TalkPolicy::kHold;
  }

  uint32_t LookupRoom(const std::string& field, const std::string& id) {
    const std::vector<content::Room>& rooms = read_.world().rooms.all();
    if (const content::Room* room = content::FindById(rooms, id)) return room - rooms.data();
    std::vector<std::string> ids;
    ids.reserve(rooms.size());
    for (const content::Room& room : rooms) ids.push_back(room.id);
    return read_.OneOf(field, id, "room", ids);
  }

  uint32_t Lookup(Kind kind, const std::string& field, const std::string& name) {
    const content::Calendar& calendar = read_.world().calendar;
    switch (kind) {
      case Kind::kMarker:
        return read_.Marker(field, name);
      case Kind::kRoom:
        return LookupRoom(field, name);
      case Kind::kSeason:
        return read_.OneOf(field, name, "season", calendar.seasons);
      case Kind::kWeekday:
        return read_.OneOf(field, content::SpellWeekday(name, calendar.weekdays), "weekday",
                           calendar.weekdays);
      case Kind::kFlag:
        return read_.Flag(field, name);
    }
    return 0;
  }

  RequestReader& read_;
  std::vector<std::string> fields_;
};

}  // namespace

content::Condition ReadCondition(RequestReader& read, const std::string& field,
                                 const v1::Condition& condition) {
  PlanDecoder decoder(read);
  return LinkCondition(decoder.Decode(field, condition), decoder);
}

content::Place ReadPlace(RequestReader& read, const std::string& field, const v1::Place& place) {
  PlanDecoder decoder(read);
  read.Require(!place.has_wait_ms(), field + ".wait_ms", "is only for a stop of a patrol");
  return LinkPlace(decoder.Decode(field, place), read.world(), decoder);
}

std::vector<content::Plan> ReadPlans(RequestReader& read, const std::string& field,
                                     const google::protobuf::RepeatedPtrField<v1::Plan>& plans) {
  read.Count(field, plans.size(), 1, content::kMaxPlans);
  PlanDecoder decoder(read);
  content::ChanceKeys keys(read.world().seed);
  std::vector<content::Plan> linked;
  for (int i = 0; read.ok() && i < plans.size(); ++i) {
    const content::PlanDraft draft = decoder.Decode(Item(field, i), plans[i]);
    linked.push_back(LinkPlan(draft, read.world(), decoder));
    keys.Assign(linked.back().when, LineOfPlan(keys.Line("order"), draft));
  }
  return linked;
}

void RequireLeaderInZone(RequestReader& read, const std::string& field, const std::string& leader) {
  const content::World& world = read.world();
  const content::RemoteNpc* crowd = content::FindById(world.remote_crowds, leader);
  const std::optional<std::string> zone =
      crowd != nullptr ? world.zones[crowd->zone] : content::ZoneOfRemoteNpc(world, leader);
  if (!zone) return;
  read.Require(
      false, field,
      absl::StrCat("follows ", base::Quoted(leader), ", which is in ", content::ZoneInWords(*zone),
                   ", and this shard runs ", base::Quoted(world.zone)));
}

}  // namespace belfry::codec
