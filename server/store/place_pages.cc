#include "store/place_pages.h"

#include <sqlite3.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "belfry/stored/v1/places.pb.h"
#include "store/tables.h"

namespace belfry::store {
namespace {

using Page = stored::v1::PlacePage;
using StoredPlace = stored::v1::Place;

// A page that outgrows the first is split into pages of the second.
constexpr size_t kMostPageBytes = 16'000;
constexpr size_t kNewPageBytes = 8'000;

constexpr size_t kPlacesMovedAtOnce = 10'000;

void Parse(std::string_view bytes, google::protobuf::MessageLite& message) {
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    throw SqliteError(SQLITE_CORRUPT, "its places cannot be read");
}

void ParsePage(std::string_view bytes, Page& page) {
  Parse(bytes, page);
  if (page.npc_ids_size() != page.places_size())
    throw SqliteError(SQLITE_CORRUPT, "a page of its places is incomplete");
}

void Convert(const PointRecord& point, StoredPlace::Point& out) {
  out.set_space(point.space);
  out.set_x_mm(point.mm[0]);
  out.set_y_mm(point.mm[1]);
  out.set_z_mm(point.mm[2]);
}

PointRecord Convert(const StoredPlace::Point& point) {
  return {point.space(), {point.x_mm(), point.y_mm(), point.z_mm()}};
}

void Convert(const PlaceRecord& place, StoredPlace& out) {
  out.Clear();
  out.set_generation(place.generation);
  out.set_as_of_ms(place.as_of_ms);
  out.set_marker_id(place.marker_id);
  Convert(place.spot, *out.mutable_spot());
  out.set_excused(place.excused);
  if (place.excused_through_ms) out.set_excused_through_ms(*place.excused_through_ms);
  if (place.point) Convert(*place.point, *out.mutable_point());
  out.set_origin_marker_id(place.origin_marker_id);
  if (place.on_time_arrival_ms) out.set_on_time_arrival_ms(*place.on_time_arrival_ms);
  out.set_length_left_mm(place.length_left_mm);
  out.set_seat_marker_id(place.seat_marker_id);
  out.set_seat(place.seat);
  out.set_refused_at(place.refused_at);
  out.set_refused_for_ms(place.refused_for_ms);
  out.set_driver(place.driver);
  out.set_driver_serial(place.driver_serial);
  out.set_driver_start_ms(place.driver_start_ms);
  out.set_raids(place.raids);
}

// The value, or else nothing.
template <typename Value>
std::optional<Value> OnlyIf(bool condition, Value value) {
  return condition ? std::optional(std::move(value)) : std::nullopt;
}

void Convert(const StoredPlace& place, PlaceRecord& out) {
  out.generation = place.generation();
  out.as_of_ms = place.as_of_ms();
  out.marker_id = place.marker_id();
  out.spot = Convert(place.spot());
  out.excused = place.excused();
  out.excused_through_ms = OnlyIf(place.has_excused_through_ms(), place.excused_through_ms());
  out.point = OnlyIf(place.has_point(), Convert(place.point()));
  out.origin_marker_id = place.origin_marker_id();
  out.on_time_arrival_ms = OnlyIf(place.has_on_time_arrival_ms(), place.on_time_arrival_ms());
  out.length_left_mm = place.length_left_mm();
  out.seat_marker_id = place.seat_marker_id();
  out.seat = place.seat();
  out.refused_at = place.refused_at();
  out.refused_for_ms = place.refused_for_ms();
  out.driver = place.driver();
  out.driver_serial = place.driver_serial();
  out.driver_start_ms = place.driver_start_ms();
  out.raids = place.raids();
}

struct PlaceEdit {
  std::string_view npc_id;
  const PlaceRecord* place;  // Null erases it.
};

// Merges edits into the pages that they fall in. A page has the ids from its key up to the next
// page's. The first page's key is empty.
class PageWriter {
 public:
  explicit PageWriter(Connection& connection)
      : find_(connection,
              "SELECT first_npc_id, page FROM place_pages WHERE first_npc_id <= ? "
              "ORDER BY first_npc_id DESC LIMIT 1"),
        find_next_(connection, "SELECT min(first_npc_id) FROM place_pages WHERE first_npc_id > ?"),
        write_(connection,
               "INSERT INTO place_pages VALUES (?, ?) ON CONFLICT DO UPDATE SET page = "
               "excluded.page") {}

  void Write(std::vector<PlaceEdit> edits) {
    if (!std::ranges::is_sorted(edits, {}, &PlaceEdit::npc_id))
      std::ranges::stable_sort(edits, {}, &PlaceEdit::npc_id);
    for (std::span<const PlaceEdit> rest = edits; !rest.empty();) {
      const std::string key = Load(rest.front().npc_id);
      const size_t count = CountInPage(key, rest);
      Merge(rest.first(count));
      Store(key);
      rest = rest.subspan(count);
    }
  }

 private:
  // Reads the page for an id into `old_`, and returns its key.
  std::string Load(std::string_view npc_id) {
    old_.Clear();
    if (!find_.Bind(npc_id).Step()) return "";
    ParsePage(find_.Bytes(1), old_);
    return std::string(find_.Bytes(0));
  }

  size_t CountInPage(const std::string& key, std::span<const PlaceEdit> edits) {
    find_next_.Bind(std::string_view(key)).Step();
    if (find_next_.IsNull(0)) return edits.size();
    return std::ranges::lower_bound(edits, find_next_.Bytes(0), {}, &PlaceEdit::npc_id) -
           edits.begin();
  }

  void Merge(std::span<const PlaceEdit> edits) {
    merged_.Clear();
    int next = 0;
    const auto keep_next = [&] {
      merged_.add_npc_ids()->swap(*old_.mutable_npc_ids(next));
      merged_.add_places()->swap(*old_.mutable_places(next++));
    };
    for (size_t i = 0; i < edits.size(); ++i) {
      const auto& [npc_id, place] = edits[i];
      if (i + 1 < edits.size() && edits[i + 1].npc_id == npc_id) continue;
      while (next < old_.npc_ids_size() && old_.npc_ids(next) < npc_id) keep_next();
      if (next < old_.npc_ids_size() && old_.npc_ids(next) == npc_id) ++next;
      if (place == nullptr) continue;
      merged_.add_npc_ids()->assign(npc_id);
      Convert(*place, place_);
      place_.SerializeToString(merged_.add_places());
    }
    while (next < old_.npc_ids_size()) keep_next();
  }

  void Store(std::string key) {
    if (merged_.ByteSizeLong() <= kMostPageBytes) return Store(key, merged_);
    Page& part = old_;
    part.Clear();
    size_t bytes = 0;
    for (int i = 0; i < merged_.npc_ids_size(); ++i) {
      if (bytes >= kNewPageBytes) {
        Store(std::exchange(key, merged_.npc_ids(i)), part);
        part.Clear();
        bytes = 0;
      }
      bytes += merged_.npc_ids(i).size() + merged_.places(i).size();
      part.add_npc_ids()->swap(*merged_.mutable_npc_ids(i));
      part.add_places()->swap(*merged_.mutable_places(i));
    }
    Store(key, part);
  }

  void Store(std::string_view key, const Page& page) {
    page.SerializeToString(&bytes_);
    write_.Bind(key, Blob{bytes_}).Step();
  }

  Statement find_;
  Statement find_next_;
  Statement write_;

  // These are members so that their memory is used again.
  Page old_;
  Page merged_;
  StoredPlace place_;
  std::string bytes_;
};

PlaceRecord ReadRowOfSchema3(const Statement& row) {
  const auto text = [&](int column) { return std::string(row.Bytes(column)); };
  return {.npc_id = text(0),
          .generation = row.Integer(1),
          .as_of_ms = row.Integer(2),
          .marker_id = text(3),
          .spot = ReadPoint(row, 4),
          .excused = row.Integer(8) != 0,
          .point = OnlyIf(!row.IsNull(9), ReadPoint(row, 9)),
          .origin_marker_id = text(13),
          .on_time_arrival_ms = OnlyIf(!row.IsNull(14), row.Integer(14)),
          .length_left_mm = row.Integer(15),
          .seat_marker_id = text(16),
          .seat = row.Integer(17),
          .refused_at = text(18),
          .refused_for_ms = row.Integer(19),
          .driver = text(20),
          .driver_serial = row.Integer(21),
          .driver_start_ms = row.Integer(22),
          .raids = text(23)};
}

}  // namespace

void ReadPlaces(Connection& connection, absl::FunctionRef<void(const PlaceRecord&)> visit) {
  Page page;
  StoredPlace stored;
  PlaceRecord place;
  for (Statement row(connection, "SELECT page FROM place_pages ORDER BY first_npc_id");
       row.Step();) {
    ParsePage(row.Bytes(0), page);
    for (int i = 0; i < page.places_size(); ++i) {
      Parse(page.places(i), stored);
      Convert(stored, place);
      place.npc_id = page.npc_ids(i);
      visit(place);
    }
  }
}

void WritePlaces(Connection& connection, std::span<const PlaceRecord> places) {
  if (places.empty()) return;
  std::vector<PlaceEdit> edits;
  edits.reserve(places.size());
  for (const PlaceRecord& place : places) edits.push_back({place.npc_id, &place});
  PageWriter(connection).Write(std::move(edits));
}

void ErasePlaces(Connection& connection, std::span<const std::string> npc_ids) {
  if (npc_ids.empty()) return;
  std::vector<PlaceEdit> edits;
  edits.reserve(npc_ids.size());
  for (const std::string& npc_id : npc_ids) edits.push_back({npc_id, nullptr});
  PageWriter(connection).Write(std::move(edits));
}

void MovePlacesToPages(Connection& connection) {
  std::vector<PlaceRecord> places;
  for (Statement row(connection, "SELECT * FROM places ORDER BY npc_id"); row.Step();) {
    places.push_back(ReadRowOfSchema3(row));
    if (places.size() == kPlacesMovedAtOnce) WritePlaces(connection, std::exchange(places, {}));
  }
  WritePlaces(connection, places);
  connection.Execute("DROP TABLE places");
}

}  // namespace belfry::store
