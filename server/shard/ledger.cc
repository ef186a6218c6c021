#include "shard/ledger.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "belfry/v1/conditions.pb.h"
#include "content/spelling.h"
#include "shard/read_directions.h"

namespace belfry::shard {
namespace {

using Kind = Ledger::Kind;

bool CanBeRead(const Ledger::Record& record) {
  switch (record.key.kind) {
    case Kind::kAnimals:
      return v1::SetAnimalsResponse().ParseFromString(record.body);
    case Kind::kOrder:
      return v1::Order().ParseFromString(record.body);
    case Kind::kRaid:
      return v1::Raid().ParseFromString(record.body);
    case Kind::kSpawned:
      return v1::Newcomer().ParseFromString(record.body);
    default:
      return true;
  }
}

sim::GameTime EndOf(const Ledger::Record& record) {
  if (record.key.kind == Kind::kRaid)
    return content::FromMillis(BodyOf<v1::Raid>(record).until_ms());
  if (record.key.kind != Kind::kOrder) return sim::kNever;
  const auto order = BodyOf<v1::Order>(record);
  return order.has_until_ms() ? content::FromMillis(order.until_ms()) : sim::kNever;
}

// Adds one record to `directions`, as far as it fits. Returns what to warn of, if anything.
class Compiler {
 public:
  Compiler(const sim::World& world, const Ledger::Record& record, sim::Directions& directions)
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
        directions_.removed.insert(id_);
    }
    return "";
  }

 private:
  std::string AddFlag() {
    const sim::FlagIndex flag = read_.Flag("its name", id_);
    if (read_.ok()) directions_.flags_on.push_back(flag);
    return Warning("the flag", "lies dormant");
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
    sim::Order order = ReadOrder(read_, BodyOf<v1::Order>(record_));
    order.serial = record_.serial;
    order.given = content::FromMillis(record_.given_ms);
    order.until = EndOf(record_);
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
        sim::Raid{id_, record_.serial, ReadRaidArea(read_, body), {}, EndOf(record_)});
    if (!read_.ok()) raid.area = sim::NamedNpcs();
    std::string warning = Warning("the raid", "catches nobody");

    Arguments read_rally(world_);
    raid.defence = ReadDefence(read_rally, body);
    if (read_rally.ok()) return warning;
    raid.defence.clear();
    return Warning("the raid", "has no rally", read_rally.status());
  }

  std::string AddNewcomer() {
    read_.Require(!FindPerson(world_, id_), "its id", "is now that of an NPC of the content");
    sim::Newcomer newcomer = ReadNewcomer(read_, "npc", BodyOf<v1::Newcomer>(record_));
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
    return absl::StrCat(what, " ", content::Quoted(id_), " ", outcome, ": ", why.message());
  }

  const sim::World& world_;
  const Ledger::Record& record_;
  const std::string& id_;
  sim::Directions& directions_;
  Arguments read_;
};

// Unset if neither the content nor the game has it. Newcomers are in order of id.
std::optional<sim::Person> FindNpc(const std::string& id, const sim::World& world,
                                   const sim::Directions& directions) {
  if (const std::optional<sim::Person> written = FindPerson(world, id)) return written;
  const auto spawned = std::ranges::lower_bound(directions.spawned, id, {}, &sim::Newcomer::id);
  if (spawned == directions.spawned.end() || (*spawned)->id != id) return std::nullopt;
  return sim::Person(**spawned);
}

// Takes those out of an order who no longer have a way to any of its places.
void ReleaseTheCutOff(sim::Order& order, const sim::World& world, const sim::Directions& directions,
                      std::vector<std::string>& warnings) {
  absl::Status first_fault;
  const size_t released = std::erase_if(order.npc_ids, [&](const std::string& id) {
    Arguments read(world);
    if (const auto npc = FindNpc(id, world, directions)) CheckWay(read, order, *npc);
    first_fault.Update(read.status());
    return !read.ok();
  });
  if (released == 0) return;
  warnings.push_back(absl::StrCat("the order ", content::Quoted(order.id), " lies dormant for ",
                                  released, " of its NPCs: ", first_fault.message()));
}

}  // namespace

absl::StatusOr<Ledger> Ledger::Read(const std::vector<Record>& records) {
  Ledger ledger;
  for (const Record& record : records) {
    if (!CanBeRead(record)) {
      return absl::DataLossError("what was set for " + content::Quoted(record.key.id) +
                                 " cannot be read");
    }
    ledger.records_[record.key] = record;
  }
  return ledger;
}

const Ledger::Record* Ledger::Find(Kind kind, const std::string& id) const {
  const auto found = records_.find({kind, id});
  return found == records_.end() ? nullptr : &found->second;
}

size_t Ledger::Count(Kind kind) const { return std::ranges::distance(From(kind, "")); }

void Ledger::Apply(const store::Edits& edits) {
  for (const store::DirectionKey& key : edits.erase) records_.erase(key);
  for (const Record& record : edits.put) records_[record.key] = record;
}

Ledger::Record Ledger::TakeExpired(const std::string& id, sim::Serial serial) {
  const Record* order = Find(Kind::kOrder, id);
  const Kind kind = order != nullptr && order->serial == serial ? Kind::kOrder : Kind::kRaid;
  return std::move(records_.extract(store::DirectionKey{kind, id}).mapped());
}

std::vector<Ledger::Record> Ledger::TakeExpired(sim::GameTime now) {
  std::vector<Record> expired;
  for (const auto& [key, record] : records_) {
    if (EndOf(record) <= now) expired.push_back(record);
  }
  for (const Record& record : expired) records_.erase(record.key);
  return expired;
}

sim::Directions Ledger::Compile(const sim::World& world, std::vector<std::string>& warnings) const {
  sim::Directions directions;
  for (const auto& [key, record] : records_) {
    std::string warning = Compiler(world, record, directions).Run();
    if (!warning.empty()) warnings.push_back(std::move(warning));
  }
  for (sim::Order& order : directions.orders) ReleaseTheCutOff(order, world, directions, warnings);
  return directions;
}

}  // namespace belfry::shard
