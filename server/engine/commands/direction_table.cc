#include "engine/commands/direction_table.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "base/spelling.h"
#include "belfry/v1/conditions.pb.h"
#include "belfry/v1/spawn.pb.h"
#include "codec/decode_directions.h"
#include "codec/problems/why_not.h"

namespace belfry::engine {
namespace {

using Kind = DirectionTable::Kind;

bool CanBeRead(const DirectionTable::Record& record) {
  switch (record.key.kind) {
    case Kind::kAnimals:
      return v1::SetAnimalsResponse().ParseFromString(record.body);
    case Kind::kOrder:
      return v1::Order().ParseFromString(record.body);
    case Kind::kRaid:
      return v1::Raid().ParseFromString(record.body);
    case Kind::kSpawned:
      return v1::Newcomer().ParseFromString(record.body);
    case Kind::kRemoved:
      return v1::RemoveNpcsResponse().ParseFromString(record.body);
    default:
      return record.body.empty() || record.body == store::kFlagOffBody;
  }
}

template <typename Message>
base::GameTime UntilIn(const DirectionTable::Record& record) {
  const auto message = BodyOf<Message>(record);
  return message.has_until_ms() ? base::FromMillis(message.until_ms()) : base::kNever;
}

base::GameTime ExpiryOf(const DirectionTable::Record& record) {
  switch (record.key.kind) {
    case Kind::kOrder:
      return UntilIn<v1::Order>(record);
    case Kind::kRaid:
      return UntilIn<v1::Raid>(record);
    case Kind::kRemoved:
      return UntilIn<v1::RemoveNpcsResponse>(record);
    default:
      return base::kNever;
  }
}

// Adds one record to `directions`, as far as it is valid in the world. Run returns a warning, or
// "".
class RecordCompiler {
 public:
  RecordCompiler(const sim::World& world, const DirectionTable::Record& record,
                 sim::Directions& directions)
      : world_(world), record_(record), id_(record.key.id), directions_(directions), read_(world) {}

  std::string Run() && {
    switch (record_.key.kind) {
      case Kind::kFlag:
        return AddFlag();
      case Kind::kAnimals:
        return AddAnimals();
      case Kind::kOrder:
        return AddOrder();
      case Kind::kRaid:
        return AddRaid();
      case Kind::kSpawned:
        return AddNewcomer();
      case Kind::kRemoved:
        AddRemoval();
    }
    return "";
  }

 private:
  std::string AddFlag() {
    const sim::FlagIndex flag = read_.Flag("its name", id_);
    if (!read_.ok()) return Warning("the flag", "lies dormant");
    if (IsSetOn(record_)) {
      directions_.flags_on.push_back(flag);
    } else if (world_.ScheduleOf(flag) != nullptr) {
      directions_.flags_off.push_back(flag);
    }
    return "";
  }

  // It ends even if there is no such NPC by then.
  void AddRemoval() {
    directions_.removed.insert(id_);
    if (const base::GameTime until = ExpiryOf(record_); until != base::kNever)
      directions_.returns[id_] = until;
  }

  std::string AddAnimals() {
    const sim::MarkerIndex marker = read_.Marker("its id", id_);
    const auto body = BodyOf<v1::SetAnimalsResponse>(record_);
    if (read_.ok())
      directions_.animals[marker].assign(body.animals().begin(), body.animals().end());
    return Warning("the animals set at", "lie dormant");
  }

  // A dormant order still expires.
  std::string AddOrder() {
    sim::Order order = codec::ReadOrder(read_, BodyOf<v1::Order>(record_));
    order.serial = record_.serial;
    order.given = base::FromMillis(record_.given_ms);
    order.until = ExpiryOf(record_);
    if (!read_.ok()) {
      order.npc_ids.clear();
      order.plans.clear();
    }
    directions_.orders.push_back(std::move(order));
    return Warning("the order", "lies dormant");
  }

  std::string AddRaid() {
    const auto body = BodyOf<v1::Raid>(record_);
    sim::Raid& raid = directions_.raids.emplace_back(
        sim::Raid{id_, record_.serial, codec::ReadRaidArea(read_, body), {}, ExpiryOf(record_)});
    if (!read_.ok()) raid.area = nav::NamedNpcs();
    std::string warning = Warning("the raid", "catches nobody");

    codec::RequestReader read_rally(world_);
    raid.defence = codec::ReadDefence(read_rally, body);
    if (read_rally.ok()) return warning;
    raid.defence.clear();
    return Warning("the raid", "has no rally", read_rally.status());
  }

  std::string AddNewcomer() {
    read_.Require(!FindPerson(world_, id_), "its id", "is now that of an NPC of the content");
    sim::Newcomer newcomer = codec::ReadNewcomer(read_, "npc", BodyOf<v1::Newcomer>(record_));
    if (read_.ok()) {
      directions_.spawned.push_back(std::make_shared<const sim::Newcomer>(std::move(newcomer)));
    }
    return Warning("the spawned NPC", "lies dormant");
  }

  std::string Warning(const char* what, const char* outcome) const {
    return Warning(what, outcome, read_.status());
  }
  std::string Warning(const char* what, const char* outcome, const absl::Status& why) const {
    if (why.ok()) return "";
    return absl::StrCat(what, " ", base::Quoted(id_), " ", outcome, ": ", codec::WhyDormant(why));
  }

  const sim::World& world_;
  const DirectionTable::Record& record_;
  const std::string& id_;
  sim::Directions& directions_;
  codec::RequestReader read_;
};

// Unset if neither the content nor the game has it. Newcomers are in order of id.
std::optional<sim::Person> FindContentOrSpawnedNpc(const std::string& id, const sim::World& world,
                                                   const sim::Directions& directions) {
  if (const std::optional<sim::Person> from_content = FindPerson(world, id)) return from_content;
  const auto spawned = std::ranges::lower_bound(directions.spawned, id, {}, &sim::Newcomer::id);
  if (spawned == directions.spawned.end() || (*spawned)->id != id) return std::nullopt;
  return sim::Person(**spawned);
}

// Removes from an order the NPCs that no longer have a route to any of its places.
void DropNpcsWithoutRoute(sim::Order& order, const sim::World& world,
                          const sim::Directions& directions, std::vector<std::string>& warnings) {
  absl::Status first_error;
  const size_t released = std::erase_if(order.npc_ids, [&](const std::string& id) {
    codec::RequestReader read(world);
    if (const auto npc = FindContentOrSpawnedNpc(id, world, directions))
      codec::CheckWay(read, order, *npc);
    first_error.Update(read.status());
    return !read.ok();
  });
  if (released == 0) return;
  warnings.push_back(absl::StrCat("the order ", base::Quoted(order.id), " lies dormant for ",
                                  released, " of its NPCs: ", first_error.message()));
}

}  // namespace

absl::StatusOr<DirectionTable> DirectionTable::Read(const std::vector<Record>& records) {
  DirectionTable direction_table;
  for (const Record& record : records) {
    if (!CanBeRead(record)) {
      return absl::DataLossError("what was set for " + base::Quoted(record.key.id) +
                                 " cannot be read");
    }
    direction_table.records_[record.key] = record;
  }
  return direction_table;
}

const DirectionTable::Record* DirectionTable::Find(Kind kind, const std::string& id) const {
  const auto found = records_.find({kind, id});
  return found == records_.end() ? nullptr : &found->second;
}

size_t DirectionTable::Count(Kind kind) const { return std::ranges::distance(From(kind, "")); }

std::optional<bool> DirectionTable::FlagSetting(const std::string& name) const {
  const Record* flag = Find(Kind::kFlag, name);
  return flag == nullptr ? std::nullopt : std::optional(IsSetOn(*flag));
}

void DirectionTable::Apply(const store::Edits& edits) {
  for (const store::DirectionKey& key : edits.erase) records_.erase(key);
  for (const Record& record : edits.put) records_[record.key] = record;
}

DirectionTable::Record DirectionTable::TakeExpired(const std::string& id, sim::Serial serial) {
  const Record* order = Find(Kind::kOrder, id);
  const Kind kind = order != nullptr && order->serial == serial ? Kind::kOrder : Kind::kRaid;
  return std::move(records_.extract(store::DirectionKey{kind, id}).mapped());
}

DirectionTable::Record DirectionTable::TakeRemoval(const std::string& npc_id) {
  return std::move(records_.extract(store::DirectionKey{Kind::kRemoved, npc_id}).mapped());
}

std::vector<DirectionTable::Record> DirectionTable::TakeExpired(base::GameTime now) {
  std::vector<Record> expired;
  for (const auto& [key, record] : records_) {
    if (ExpiryOf(record) <= now) expired.push_back(record);
  }
  for (const Record& record : expired) records_.erase(record.key);
  return expired;
}

sim::Directions DirectionTable::Compile(const sim::World& world,
                                        std::vector<std::string>& warnings) const {
  sim::Directions directions;
  for (const auto& [key, record] : records_) {
    std::string warning = RecordCompiler(world, record, directions).Run();
    if (!warning.empty()) warnings.push_back(std::move(warning));
  }
  for (sim::Order& order : directions.orders)
    DropNpcsWithoutRoute(order, world, directions, warnings);
  return directions;
}

}  // namespace belfry::engine
