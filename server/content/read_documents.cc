#include "content/read_documents.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "content/fields.h"
#include "content/ids.h"
#include "content/json_file.h"
#include "content/read_routine.h"
#include "content/spelling.h"
#include "content/utf8.h"

namespace belfry::content {
namespace {

enum class Kind { kWorld, kMarker, kNpc, kRoutine };
constexpr std::string_view kKinds[] = {"world", "marker", "npc", "routine"};

// The slowest walk between the furthest points takes a hundredth of kTimeLimit.
constexpr int64_t kMinWalkSpeed = 10;
constexpr int64_t kMaxWalkSpeed = 1'000'000'000;
constexpr int64_t kMaxTalkers = 1000;
constexpr int kMaxNameLength = 128;

// A decimal number of `Unit`s, to the nearest millisecond.
template <typename Unit>
std::optional<GameDuration> ReadDuration(const Value& value, double min, double max) {
  const auto count = value.AsNumber(min, max);
  if (!count) return std::nullopt;
  return GameDuration(std::llround(*count * GameDuration(Unit(1)).count()));
}

std::optional<GameTime> ReadStart(const Value& value) {
  if (!value.present()) return std::nullopt;
  const auto time = value.is_text() ? ParseTime(value.AsText().value_or("")) : std::nullopt;
  if (!time) return value.MustBe(absl::StrFormat(R"(a time like "d1 06:00" (%s))", kTimeSyntax));
  return time->On(GameTime());
}

std::optional<std::string> ReadDisplayName(const Value& value) {
  auto name = value.AsText();
  if (!name) return std::nullopt;
  const auto length = std::ranges::count_if(*name, std::not_fn(IsContinuation));
  if (length == 0 || length > kMaxNameLength || Printable(*name) != *name) {
    return value.MustBe(absl::StrCat("1 to ", kMaxNameLength, " printable characters"));
  }
  return name;
}

std::optional<std::string> ReadSpace(const Fields& marker) {
  const Value space = marker["space"];
  if (marker.LeftOut("space") || (space.is_text() && space.AsText() == "")) return "";
  Name name = ReadPlaceId(space);
  if (name.text.empty()) return std::nullopt;
  return std::move(name.text);
}

TraitsDraft ReadTraits(const Fields& fields) {
  return {
      .travel = ReadDuration<std::chrono::hours>(fields["travel_hours"], 0, 24),
      .walk_mm_per_minute = fields["walk_mm_per_minute"].AsInteger(kMinWalkSpeed, kMaxWalkSpeed),
      .max_talk = ReadDuration<std::chrono::seconds>(fields["max_talk_seconds"], 0.001, 86'400),
  };
}

WorldDraft ReadWorld(const Value& document) {
  const Fields fields(document, "world",
                      {"kind", "id", "start", "rate", "travel_hours", "hurry_factor", "skip_hours",
                       "late_minutes", "walk_mm_per_minute", "max_talk_seconds", "data"});
  World world;
  world.id = ReadContentId(fields.Required("id")).text;
  world.start = ReadStart(fields["start"]).value_or(world.start);
  world.rate = fields["rate"].AsNumber(kMinRate, kMaxRate).value_or(world.rate);
  world.data = fields["data"].AsData();
  if (const auto factor = fields["hurry_factor"].AsNumber(1, 100)) {
    world.tuning.hurry_permille = std::llround(*factor * 1000);
  }
  if (const auto skip = ReadDuration<std::chrono::hours>(fields["skip_hours"], 0.001, 720)) {
    world.tuning.skip = *skip;
  }
  if (const auto late = ReadDuration<std::chrono::minutes>(fields["late_minutes"], 0, 1440)) {
    world.tuning.late_after = *late;
  }
  return {.where = document.location(), .settings = std::move(world), .traits = ReadTraits(fields)};
}

MarkerDraft ReadMarker(const Value& document) {
  const Fields fields(document, "marker", {"kind", "id", "at_mm", "space", "facing_deg", "data"});
  return {
      .id = ReadPlaceId(fields.Required("id")),
      .at = fields.Required("at_mm").AsPoint().value_or(Point()),
      .space = ReadSpace(fields),
      .facing = fields["facing_deg"].AsFacing().value_or(0),
      .data = fields["data"].AsData(),
  };
}

NpcDraft ReadNpc(const Value& document) {
  const Fields fields(document, "npc",
                      {"kind", "id", "name", "routine", "home", "max_talkers", "travel_hours",
                       "walk_mm_per_minute", "max_talk_seconds", "data"});
  const Name id = ReadContentId(fields.Required("id"));
  const int64_t max_talkers = fields["max_talkers"].AsInteger(1, kMaxTalkers).value_or(1);
  return {
      .where = document.location(),
      .id = id,
      .name = ReadDisplayName(fields["name"]).value_or(id.text),
      .routine = ReadReference(fields.Required("routine")),
      .home = ReadReference(fields["home"]),
      .home_left_out = fields.LeftOut("home"),
      .traits = ReadTraits(fields),
      .max_talkers = static_cast<uint32_t>(max_talkers),
      .data = fields["data"].AsData(),
  };
}

std::optional<Kind> ReadKind(const Value& document) {
  if (!document.is_object()) return document.MustBe(R"(an object with a "kind")");
  if (const Value kind = document.Field("kind"); kind.present()) {
    return ReadChoice<Kind>(kind, kKinds);
  }
  for (const Value& field : document.AllFields()) {
    NearestName nearest(field.name());
    nearest.Consider("kind");
    if (nearest.nearest().empty()) continue;
    field.ErrorAtName("unknown field " + Quoted(field.name()) + nearest.Hint());
    return std::nullopt;
  }
  document.Error(R"(this document needs "kind": world, marker, npc or routine)");
  return std::nullopt;
}

void ReadDocument(const Value& document, Draft& draft) {
  const std::optional<Kind> kind = ReadKind(document);
  if (kind == Kind::kWorld) draft.worlds.push_back(ReadWorld(document));
  if (kind == Kind::kMarker) draft.markers.push_back(ReadMarker(document));
  if (kind == Kind::kNpc) draft.npcs.push_back(ReadNpc(document));
  if (kind == Kind::kRoutine) draft.routines.push_back(ReadRoutine(document));

  // Others may refer to this document by the id that it was meant to have.
  const Value id = document.Field("id");
  if (!id.is_text()) {
    draft.unread.AddText(document.source());
  } else if (!kind || std::ranges::any_of(id.source(), absl::ascii_isupper)) {
    draft.unread.AddText(id.source());
  }
}

}  // namespace

void ReadDocuments(const SourceFile& source, Draft& draft, Report& report) {
  const std::optional<JsonFile> file = ParseJson(source, report);
  if (!file) {
    draft.unread.AddText(source.text);
    return;
  }
  const Value root(*file, report);
  for (const Value& document : root.is_list() ? root.AsList() : std::vector{root}) {
    ReadDocument(document, draft);
  }
}

}  // namespace belfry::content
