#include "content/json/read_documents.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>

#include "base/keyword.h"
#include "base/spelling.h"
#include "content/json/fields.h"
#include "content/json/json_file.h"
#include "content/json/read_feelings.h"
#include "content/json/read_map.h"
#include "content/json/read_npc.h"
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

// Others may refer to a document by the id that it was meant to have.
void NoteUnusableId(const Value& document, bool has_kind, Draft& draft) {
  const Value id = document.Field("id");
  if (!id.is_text()) {
    draft.unread.AddText(document.source());
  } else if (!has_kind || std::ranges::any_of(id.source(), absl::ascii_isupper)) {
    draft.unread.AddText(id.source());
  }
}

Name IdWithoutChecks(const Value& document) {
  const Value id = document.Field("id");
  return id.is_text() ? Name{std::string(id.text()), id.location()} : Name();
}

// All that the first pass over a file keeps of a document.
struct Outline {
  TextRange range;
  std::optional<Kind> kind;  // Set if it is spelt exactly and the id is plain, as exporters do.
  TextRange id;
};

Outline OutlineOf(const JsonNode& document) {
  if (document.type != JsonNode::Type::kObject) return {document.range};
  const JsonNode* kind = document.Find("kind");
  const JsonNode* id = document.Find("id");
  const auto* known = std::ranges::find(kKinds, kind != nullptr ? kind->text : "");
  const bool is_plain = id != nullptr && id->type == JsonNode::Type::kText &&
                        id->range.end - id->range.begin == id->text.size() + 2 &&
                        std::ranges::none_of(id->text, absl::ascii_isupper);
  if (known == std::end(kKinds) || !is_plain) return {document.range};
  return {document.range, static_cast<Kind>(known - kKinds), id->range};
}

DeferredDocuments* DeferredOfKind(std::optional<Kind> kind, Draft& draft) {
  if (kind == Kind::kNpc) return &draft.npcs;
  return kind == Kind::kRoutine ? &draft.routines : nullptr;
}

// But for a deferred one.
void ReadDocument(const Value& document, std::optional<Kind> kind, Draft& draft,
                  LevelsDraft& levels) {
  if (kind == Kind::kRoad) {
    draft.roads.push_back(ReadRoad(document));
    return;
  }
  if (kind == Kind::kWorld) draft.worlds.push_back(ReadWorld(document));
  if (kind == Kind::kFlag) draft.flags.push_back(ReadFlag(document));
  if (kind == Kind::kMarker) draft.markers.push_back(ReadMarker(document));
  if (kind == Kind::kCrowd) draft.crowds.push_back(ReadCrowd(document));
  if (kind == Kind::kRoom) draft.rooms.push_back(ReadRoom(document));
  if (kind == Kind::kInteraction) draft.interactions.push_back(ReadInteraction(document));
  if (kind == Kind::kDemeanour) draft.demeanours.push_back(ReadDemeanour(document));
  if (kind == Kind::kLevel) levels.documents.push_back(ReadLevel(document));
  if (kind == Kind::kGate) levels.gates.push_back(ReadGate(document));
  NoteUnusableId(document, kind.has_value(), draft);
}

}  // namespace

bool IsKindOfDocument(std::string_view word) {
  return std::ranges::any_of(kKinds, [&](auto kind) { return base::IsKeyword(word, kind); });
}

void ReadDocuments(const SourceFile& source, Draft& draft, LevelsDraft& levels, Report& report) {
  std::deque<Outline> outlines;
  std::optional<JsonFile> parsed =
      ParseDocuments(source, report, [&](size_t number, const JsonNode& document) {
        outlines.resize(number);
        outlines.push_back(OutlineOf(document));
      });
  if (!parsed) return draft.unread.AddText(source.text);
  const auto file = std::make_shared<const JsonFile>(*std::move(parsed));
  JsonTree tree;
  for (const auto& [range, plain_kind, id] : outlines) {
    if (DeferredDocuments* deferred = DeferredOfKind(plain_kind, draft)) {
      const std::string_view text = file->text().substr(id.begin + 1, id.end - id.begin - 2);
      deferred->Add({std::string(text), {&source, id.begin}}, file, range);
      continue;
    }
    ParseTree(file->text(), range, tree);
    const Value document(*file, tree.root(), report);
    const std::optional<Kind> kind = ReadKind(document);
    if (DeferredDocuments* deferred = DeferredOfKind(kind, draft)) {
      deferred->Add(IdWithoutChecks(document), file, range);
    }
    ReadDocument(document, kind, draft, levels);
  }
}

}  // namespace belfry::content
