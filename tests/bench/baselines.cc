#include "bench/baselines.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>
#include <vector>

#include "bench/metrics.h"
#include "content/model/person.h"
#include "store/place_pages.h"
#include "store/sqlite.h"

namespace belfry::bench {
namespace {

constexpr int32_t kDaySeconds = 86'400;
constexpr int32_t kFrameMs = 3'000;  // Game time: a twentieth of a second at rate 60.
constexpr int32_t kNoonMs = kDaySeconds * 1000 / 2;
constexpr int kPasses = 100;

void CopyPlacesToRows(const std::filesystem::path& database, const std::filesystem::path& plain) {
  store::Connection from(database);
  store::Connection to(plain);
  to.Execute(
      "CREATE TABLE places (npc_id TEXT PRIMARY KEY, generation, as_of_ms, marker_id, spot_x_mm, "
      "spot_y_mm, spot_z_mm) WITHOUT ROWID");
  store::Transaction transaction(to);
  store::Statement insert(to, "INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?)");
  store::ReadPlaces(from, [&](const store::PlaceRecord& place) {
    const auto& [x, y, z] = place.spot.mm;
    insert.Bind(place.npc_id, place.generation, place.as_of_ms, place.marker_id, x, y, z).Step();
  });
  transaction.Commit();
}

}  // namespace

double BareWheelEvent(int64_t npcs) {
  constexpr uint32_t kNone = -1;
  struct alignas(64) Record {
    uint32_t next = kNone;
    bool walking = false;
    int32_t since = 0;
    std::array<int32_t, 3> from{};
    std::array<int32_t, 3> to{};
  };
  std::vector<Record> records(npcs);
  std::vector<uint32_t> slots(kDaySeconds, kNone);
  std::minstd_rand random(1);
  const auto schedule = [&](uint32_t npc, int32_t now) {
    const uint32_t wait = 1 + random() % (records[npc].walking ? 1'800 : 17'400);
    records[npc].next = std::exchange(slots[(now + wait) % kDaySeconds], npc);
  };
  for (uint32_t npc = 0; npc < npcs; ++npc) schedule(npc, 0);

  const double before = CpuSeconds();
  int64_t events = 0;
  for (int32_t now = 0; now < kDaySeconds; ++now) {
    for (uint32_t npc = std::exchange(slots[now], kNone); npc != kNone; ++events) {
      Record& record = records[npc];
      record.walking = !record.walking;
      record.since = now;
      std::swap(record.from, record.to);
      schedule(std::exchange(npc, record.next), now);
    }
  }
  Check(events > 10 * npcs, "the bare wheel has lost events");
  return (CpuSeconds() - before) / static_cast<double>(events);
}

double TimetableScan(const content::World& world) {
  struct Reader {
    uint32_t routine;
    int32_t delay;
    int32_t entry = -1;
  };
  std::vector<std::vector<int32_t>> starts;
  for (const content::Routine& routine : world.routines) {
    std::vector<int32_t>& own = starts.emplace_back();
    for (const content::Entry& entry : routine.entries) {
      own.push_back(static_cast<int32_t>(entry.start.count()));
    }
  }
  std::vector<Reader> readers;
  for (const content::Person& person : PeopleOf(world)) {
    readers.push_back({person.routine(), static_cast<int32_t>(person.delay().count())});
  }

  const double before = CpuSeconds();
  size_t changes = 0;
  for (int32_t now = kNoonMs; now < kNoonMs + kPasses * kFrameMs; now += kFrameMs) {
    for (Reader& reader : readers) {
      int32_t entry = 0;
      for (const int32_t start : starts[reader.routine]) entry += start + reader.delay <= now;
      changes += std::exchange(reader.entry, entry) != entry;
    }
  }
  Check(changes >= readers.size(), "the scan of timetables has missed some");
  return (CpuSeconds() - before) / kPasses;
}

double DueTimeScan(int64_t npcs) {
  std::minstd_rand random(1);
  std::vector<int32_t> due(npcs);
  for (int32_t& time : due) time = static_cast<int32_t>(random() % kNoonMs);

  const double before = CpuSeconds();
  int64_t found = 0;
  for (int32_t now = 0; now < kPasses * kFrameMs; now += kFrameMs) {
    int32_t count = 0;
    for (const int32_t time : due) count += time <= now;
    found += count;
  }
  Check(found > 0, "the scan of due times has found none");
  return (CpuSeconds() - before) / kPasses;
}

double PlainSelect(const std::filesystem::path& database, int64_t npcs) {
  const std::filesystem::path plain = database.parent_path() / "plain.db";
  CopyPlacesToRows(database, plain);
  const double before = CpuSeconds();
  store::Connection connection(plain);
  store::Statement row(connection,
                       "SELECT npc_id, marker_id, spot_x_mm, spot_y_mm, spot_z_mm FROM places");
  int64_t whole = 0;
  while (row.Step()) {
    const int64_t reach = std::max({row.Integer(2), row.Integer(3), row.Integer(4)});
    whole += !row.Bytes(0).empty() && !row.Bytes(1).empty() && reach <= base::kMaxCoordinate;
  }
  Check(whole == npcs, "the database does not have a place for each NPC");
  return CpuSeconds() - before;
}

}  // namespace belfry::bench
