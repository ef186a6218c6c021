#include "engine/commands/director.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/spelling.h"
#include "codec/decode_directions.h"
#include "codec/encode.h"
#include "codec/errors.h"
#include "codec/problems/direction_problems.h"
#include "content/model/limits.h"

namespace belfry::engine {
namespace {

using Kind = DirectionTable::Kind;

constexpr size_t kMaxSpawnedAtOnce = 1000;

// The `end` of an order, a raid or a removal, which must be after `start`, or kNever if it has
// none. `path` leads to the message's fields.
template <typename Message>
base::GameTime ReadEndTime(codec::RequestReader& read, const std::string& path,
                           base::GameTime start, const Message& message) {
  if (message.has_duration_ms()) {
    const int64_t max_duration = base::kTimeLimit.count() - base::ToMillis(start);
    return start + base::GameDuration(
                       read.Between(path + "duration_ms", message.duration_ms(), 1, max_duration));
  }
  if (!message.has_until_ms()) return base::kNever;
  const base::GameTime until = base::FromMillis(read.Millis(path + "until_ms", message.until_ms()));
  read.Require(until > start, path + "until_ms", "must be after " + base::FormatTime(start));
  return until;
}

// The same, and converts a duration to an absolute `until_ms`.
template <typename Message>
base::GameTime ResolveEndTime(codec::RequestReader& read, const std::string& path,
                              base::GameTime start, Message& message) {
  const base::GameTime until = ReadEndTime(read, path, start, message);
  if (until != base::kNever) message.set_until_ms(base::ToMillis(until));
  return until;
}

// Only a warning, since the game may be about to spawn them.
void WarnOfUnknownPartners(const sim::Order& order, const sim::Roster& roster) {
  for (const sim::Plan& plan : order.plans) {
    for (const std::string_view id : plan.act->with) {
      if (roster.Find(id)) continue;
      spdlog::warn("the order {} names the partner {}, but there is no such NPC",
                   base::Quoted(order.id), base::Quoted(id));
    }
  }
}

bool HasOnlyId(const v1::Newcomer& newcomer) {
  v1::Newcomer bare;
  bare.set_id(newcomer.id());
  return bare.ByteSizeLong() == newcomer.ByteSizeLong();
}

}  // namespace

Director::Outcome Director::Prepare(const v1::SetFlagsRequest& request,
                                    v1::SetFlagsResponse& response) {
  const absl::StatusOr<FlagSettings> settings =
      ReadFlagSettings(request, simulation_.world(), direction_table_);
  if (!settings.ok()) return settings.status();
  Change change = ChangeTo(*settings);
  response.set_changed(change.operation.has_value());
  return change;
}

Change Director::AdoptFlags(FlagSettings settings) {
  for (const DirectionTable::Record& flag : direction_table_.From(Kind::kFlag, ""))
    settings.try_emplace(flag.key.id);
  return ChangeTo(settings);
}

// Those of the settings that make a difference in the present content.
std::vector<sim::FlagChange> Director::FlagChangesFor(const FlagSettings& settings) const {
  const sim::World& world = simulation_.world();
  std::vector<sim::FlagChange> changes;
  for (const auto& [name, on] : settings) {
    const std::optional<bool> before = direction_table_.FlagSetting(name);
    const std::optional<sim::FlagIndex> flag = world.FindFlag(name);
    if (!flag || on == before) continue;
    if (world.ScheduleOf(*flag) != nullptr || on == true || before == true)
      changes.push_back({*flag, on});
  }
  return changes;
}

Change Director::ChangeTo(const FlagSettings& settings) {
  Change change;
  for (const auto& [name, on] : settings) {
    if (on == direction_table_.FlagSetting(name)) continue;
    if (on.has_value()) {
      change.edits.put.push_back(RecordOf(Kind::kFlag, name, 0, *on ? "" : store::kFlagOffBody));
    } else {
      change.edits.erase.push_back({Kind::kFlag, name});
    }
  }
  std::vector<sim::FlagChange> changes = FlagChangesFor(settings);
  if (!changes.empty()) change.operation = sim::SettingFlags(std::move(changes));
  return change;
}

Director::Outcome Director::Prepare(const v1::SetAnimalsRequest& request,
                                    v1::SetAnimalsResponse& response) {
  const bool is_dormant = !simulation_.world().FindMarker(request.marker()) &&
                          direction_table_.Find(Kind::kAnimals, request.marker()) != nullptr;
  if (request.reset() && is_dormant)
    return Change{.edits = {.erase = {{Kind::kAnimals, request.marker()}}}};

  codec::RequestReader read(simulation_.world());
  const sim::MarkerIndex marker = read.Marker("marker", request.marker());
  std::optional<std::vector<std::string>> animals =
      read.Names("animals", request.animals(), content::kMaxAnimals, content::ContentIdProblem);
  read.Require(!request.reset() || request.animals().empty(), "animals",
               "must be empty for a reset");
  if (!read.ok()) return read.status();

  if (request.reset()) animals.reset();
  const std::vector<std::string> after =
      animals.value_or(simulation_.world().markers[marker].animals);
  codec::Fill(response.mutable_animals(), after);
  Change change;
  if (animals) {
    change.edits.put = {
        RecordOf(Kind::kAnimals, request.marker(), 0, response.SerializeAsString())};
  } else {
    change.edits.erase = {{Kind::kAnimals, request.marker()}};
  }
  // If the animals are the same, only the stored record changes. A reload will use it.
  if (after == simulation_.context().AnimalsAt(marker)) return change;
  change.operation = sim::SettingAnimals(marker, std::move(animals));
  change.before = [this, marker] {
    ++map_revision_;
    events_.Add(v1::EVENT_KIND_ANIMALS_SET, simulation_.world().markers[marker].id);
  };
  return change;
}

Director::Outcome Director::Prepare(const v1::GiveOrderRequest& request,
                                    v1::GiveOrderResponse& response) {
  v1::Order& given = *response.mutable_order() = request.order();
  given.clear_problems();
  if (given.id().empty()) given.set_id(NewId(Kind::kOrder));
  codec::RequestReader read(simulation_.world());
  sim::Order order = codec::ReadOrder(read, given);
  order.given = simulation_.now();
  order.until = ResolveEndTime(read, "order.", order.start.value_or(order.given), given);
  read.Require(order.until > order.given, "order.until_ms",
               "must be after the present time, " + base::FormatTime(order.given));
  for (const std::string& id : order.npc_ids) {
    const sim::NpcIndex npc = read.Npc("order.npc_ids", id, simulation_);
    if (read.ok()) codec::CheckWay(read, order, simulation_.roster()[npc]);
  }
  if (!read.ok()) return read.status();

  order.serial = NewSerial();
  std::optional<sim::Serial> replaced;
  if (const DirectionTable::Record* earlier = direction_table_.Find(Kind::kOrder, order.id))
    replaced = earlier->serial;
  const DirectionTable::Record record =
      RecordOf(Kind::kOrder, order.id, order.serial, given.SerializeAsString());
  response.set_replaced(replaced.has_value());
  codec::FindProblemsOfNew(simulation_, order, replaced, given);
  return Change{.edits = {.put = {record}},
                .before =
                    [this, order] {
                      WarnOfUnknownPartners(order, simulation_.roster());
                      events_.Add(v1::EVENT_KIND_ORDER_GIVEN, order.id);
                    },
                .operation = sim::GivingOrder(order, replaced)};
}

Director::Outcome Director::Prepare(const v1::CancelOrderRequest& request,
                                    v1::CancelOrderResponse& /*response*/) {
  return Cancel(Kind::kOrder, request.order_id());
}

Director::Outcome Director::Prepare(const v1::StartRaidRequest& request,
                                    v1::StartRaidResponse& response) {
  v1::Raid& started = *response.mutable_raid() = request.raid();
  started.clear_problems();
  if (started.id().empty()) started.set_id(NewId(Kind::kRaid));
  codec::RequestReader read(simulation_.world());
  sim::Raid raid{.id = read.OptionalText("raid.id", started.id()),
                 .area = codec::ReadRaidArea(read, started),
                 .defence = codec::ReadDefence(read, started),
                 .until = ResolveEndTime(read, "raid.", simulation_.now(), started)};
  read.Require(raid.until != base::kNever, "raid.end", "is required, as until_ms or duration_ms");
  for (const std::string& id : started.area().npcs().ids())
    read.Npc("raid.area.npcs.ids", id, simulation_);
  if (!read.ok()) return read.status();

  const DirectionTable::Record* earlier = direction_table_.Find(Kind::kRaid, raid.id);
  raid.serial = earlier != nullptr ? earlier->serial : NewSerial();
  const DirectionTable::Record record =
      RecordOf(Kind::kRaid, raid.id, raid.serial, started.SerializeAsString());
  response.set_replaced(earlier != nullptr);
  codec::FindProblemsOfNew(simulation_, raid, sim::CandidatesFor(raid, simulation_.state(), near_),
                           pause_, started);
  return Change{.edits = {.put = {record}},
                .before =
                    [this, id = raid.id, until = raid.until] {
                      spdlog::info("raid {} until {}", id, base::FormatTime(until));
                      events_.Add(v1::EVENT_KIND_RAID_STARTED, id);
                    },
                .operation = sim::StartingRaid(raid, near_)};
}

Director::Outcome Director::Prepare(const v1::EndRaidRequest& request,
                                    v1::EndRaidResponse& /*response*/) {
  return Cancel(Kind::kRaid, request.raid_id());
}

Director::Outcome Director::Prepare(const v1::SpawnNpcsRequest& request,
                                    v1::SpawnNpcsResponse& /*response*/) {
  const sim::World& world = simulation_.world();
  codec::RequestReader read(world);
  read.Count("npcs", request.npcs_size(), 1, kMaxSpawnedAtOnce);
  Change change;
  std::vector<sim::RosterEntry> entries;
  absl::flat_hash_set<std::string> seen;
  for (int i = 0; read.ok() && i < request.npcs_size(); ++i) {
    const v1::Newcomer& npc = request.npcs(i);
    if (simulation_.roster().Find(npc.id())) {
      return codec::Refusal(v1::ERROR_REASON_NPC_EXISTS,
                            "there is already an NPC " + base::Quoted(npc.id()));
    }
    read.Require(seen.insert(npc.id()).second, codec::Item("npcs", i) + ".id", "is there twice");
    if (const std::optional<sim::Person> from_content = FindPerson(world, npc.id())) {
      read.Require(HasOnlyId(npc), codec::Item("npcs", i),
                   "has the id of a removed NPC of the content; give only the id to bring it back");
      entries.emplace_back(*from_content);
    } else {
      const v1::Newcomer whole = DefinitionOf(npc);
      entries.emplace_back(std::make_shared<const sim::Newcomer>(
          codec::ReadNewcomer(read, codec::Item("npcs", i), whole)));
      change.edits.put.push_back(RecordOf(Kind::kSpawned, npc.id(), 0, whole.SerializeAsString()));
    }
    change.edits.erase.push_back({Kind::kRemoved, npc.id()});
    change.edits.forget_places.push_back(npc.id());
  }
  if (!read.ok()) return read.status();
  change.operation = sim::Spawning(std::move(entries));
  return change;
}

// An id alone brings back a spawned NPC that is removed for a time.
v1::Newcomer Director::DefinitionOf(const v1::Newcomer& npc) const {
  const DirectionTable::Record* spawned = direction_table_.Find(Kind::kSpawned, npc.id());
  const bool comes_back = spawned != nullptr && HasOnlyId(npc) && simulation_.ReturnOf(npc.id());
  return comes_back ? BodyOf<v1::Newcomer>(*spawned) : npc;
}

Director::Outcome Director::Prepare(const v1::RemoveNpcsRequest& request,
                                    v1::RemoveNpcsResponse& response) {
  codec::RequestReader read(simulation_.world());
  read.Count("npc_ids", request.npc_ids_size(), 1, kMaxSpawnedAtOnce);
  const base::GameTime until = ReadEndTime(read, "", simulation_.now(), request);
  if (until != base::kNever) response.set_until_ms(base::ToMillis(until));
  Change change;
  std::vector<sim::NpcIndex> npcs;
  std::vector<std::string> removed_before;
  for (const std::string& id : read.NpcIds("npc_ids", request.npc_ids())) {
    const bool is_dormant =
        !simulation_.roster().Find(id) && direction_table_.Find(Kind::kSpawned, id) != nullptr;
    if (simulation_.ReturnOf(id)) {
      removed_before.push_back(id);
    } else if (!is_dormant || until != base::kNever) {
      npcs.push_back(read.Npc("npc_ids", id, simulation_));
    }
    AddRemoval(id, response, change.edits);
  }
  if (!read.ok()) return read.status();
  change.operation = sim::Removing(std::move(npcs), until);
  change.after = [this, removed_before, until] {
    for (const std::string& id : removed_before) simulation_.SetReturn(id, until);
  };
  return change;
}

// A spawned NPC that does not come back leaves no record.
void Director::AddRemoval(const std::string& id, const v1::RemoveNpcsResponse& end,
                          store::Edits& edits) {
  const bool is_spawned =
      !FindPerson(simulation_.world(), id) && direction_table_.Find(Kind::kSpawned, id) != nullptr;
  if (!is_spawned || !end.has_until_ms()) edits.erase.push_back({Kind::kSpawned, id});
  if (end.has_until_ms()) {
    edits.put.push_back(RecordOf(Kind::kRemoved, id, NewSerial(), end.SerializeAsString()));
  } else if (is_spawned) {
    edits.erase.push_back({Kind::kRemoved, id});
  } else {
    edits.put.push_back(RecordOf(Kind::kRemoved, id));
  }
  edits.forget_places.push_back(id);
}

uint64_t Director::MapVersion() {
  const std::pair now(map_revision_, simulation_.world().digest);
  if (std::exchange(map_version_of_, now) == now) return map_version_;
  map_version_ = now.second;
  for (const DirectionTable::Record& animals : direction_table_.From(Kind::kAnimals, ""))
    map_version_ += std::hash<std::string>()(absl::StrCat(animals.key.id, " ", animals.body));
  return map_version_;
}

Director::Outcome Director::Cancel(Kind kind, const std::string& id) {
  const bool is_order = kind == Kind::kOrder;
  codec::RequestReader read(simulation_.world());
  read.Text(is_order ? "order_id" : "raid_id", id);
  if (!read.ok()) return read.status();
  const DirectionTable::Record* record = direction_table_.Find(kind, id);
  if (record == nullptr) {
    return codec::Refusal(is_order ? v1::ERROR_REASON_UNKNOWN_ORDER : v1::ERROR_REASON_UNKNOWN_RAID,
                          absl::StrCat("no ", is_order ? "order " : "raid ", base::Quoted(id),
                                       ": it is over, or never was"));
  }
  const auto event = is_order ? v1::EVENT_KIND_ORDER_CANCELLED : v1::EVENT_KIND_RAID_CALLED_OFF;
  return Change{.edits = {.erase = {record->key}},
                .before = [this, event, id] { events_.Add(event, id); },
                .operation = sim::Cancelling(record->serial)};
}

DirectionTable::Record Director::RecordOf(Kind kind, const std::string& id, sim::Serial serial,
                                          std::string body) const {
  return {{kind, id}, serial, base::ToMillis(simulation_.now()), std::move(body)};
}

// The epoch is in the high bits, so serials keep growing across restarts.
sim::Serial Director::NewSerial() { return epoch_ << 32 | ++serials_; }

std::string Director::NewId(Kind kind) {
  while (true) {
    std::string id =
        absl::StrCat(kind == Kind::kOrder ? "order-" : "raid-", epoch_, "-", ++serials_);
    if (direction_table_.Find(kind, id) == nullptr) return id;
  }
}

}  // namespace belfry::engine
