#include "content/json/read_documents.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/keyword.h"
#include "base/spelling.h"
#include "content/json/fields.h"
#include "content/json/json_file.h"
#include "content/json/read_feelings.h"
#include "content/json/read_map.h"
#include "content/json/read_npc.h"
#include "content/json/read_routine.h"
#include "content/json/read_world.h"
#include "content/level/read_level.h"

namespace belfry::content {
namespace {

enum class Kind {
  kWorld,
  kMarker,
  kRoad,
  kNpc,
  kCrowd,
  kRoutine,
  kRoom,
  kInteraction,
  kDemeanour,
  kLevel,
  kGate,
  kFlag
};
constexpr std::string_view kKinds[] = {"world",     "marker",  "road", "npc",
                                       "crowd",     "routine", "room", "interaction",
                                       "demeanour", "level",   "gate", "flag"};

std::optional<Kind> ReadKind(const Value& document) {
  if (!document.is_object()) return document.MustBe(R"(an object with a "kind")");
  if (const Value kind = document.Field("kind"); kind.present()) {
    return ReadChoice<Kind>(kind, kKinds);
  }
  for (const Value& field : document.AllFields()) {
    base::NearestName nearest(field.name());
    nearest.Consider("kind");
    if (nearest.nearest().empty() || field.name() == "kind") continue;
    field.ErrorAtName("unknown field " + base::Quoted(field.name()) + nearest.Hint());
    return std::nullopt;
  }
  document.Error(
      R"(this document needs "kind": world, marker, road, npc, crowd, routine, room, )"
      "interaction, demeanour, level, gate or flag. If the file is not content, move it to a "
      "folder whose name starts with a dot");
  return std::nullopt;
}

void ReadDocument(const Value& document, Draft& draft, LevelsDraft& levels) {
  const std::optional<Kind> kind = ReadKind(document);
  if (kind == Kind::kRoad) {
    draft.roads.push_back(ReadRoad(document));
    return;
  }
  if (kind == Kind::kWorld) draft.worlds.push_back(ReadWorld(document));
  if (kind == Kind::kFlag) draft.flags.push_back(ReadFlag(document));
  if (kind == Kind::kMarker) draft.markers.push_back(ReadMarker(document));
  if (kind == Kind::kNpc) draft.npcs.push_back(ReadNpc(document));
  if (kind == Kind::kCrowd) draft.crowds.push_back(ReadCrowd(document));
  if (kind == Kind::kRoutine) draft.routines.push_back(ReadRoutine(document));
  if (kind == Kind::kRoom) draft.rooms.push_back(ReadRoom(document));
  if (kind == Kind::kInteraction) draft.interactions.push_back(ReadInteraction(document));
  if (kind == Kind::kDemeanour) draft.demeanours.push_back(ReadDemeanour(document));
  if (kind == Kind::kLevel) levels.documents.push_back(ReadLevel(document));
  if (kind == Kind::kGate) levels.gates.push_back(ReadGate(document));

  // Others may refer to this document by the id that it was meant to have.
  const Value id = document.Field("id");
  if (!id.is_text()) {
    draft.unread.AddText(document.source());
  } else if (!kind || std::ranges::any_of(id.source(), absl::ascii_isupper)) {
    draft.unread.AddText(id.source());
  }
}

}  // namespace

bool IsKindOfDocument(std::string_view word) {
  return std::ranges::any_of(kKinds, [&](auto kind) { return base::IsKeyword(word, kind); });
}

void ReadDocuments(const SourceFile& source, Draft& draft, LevelsDraft& levels, Report& report) {
  const std::optional<JsonFile> file = ParseJson(source, report);
  if (!file) {
    draft.unread.AddText(source.text);
    return;
  }
  const Value root(*file, report);
  for (const Value& document : root.is_list() ? root.AsList() : std::vector{root}) {
    ReadDocument(document, draft, levels);
  }
}

}  // namespace belfry::content
