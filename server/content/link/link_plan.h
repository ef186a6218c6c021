#pragma once

#include <optional>
#include <string>

#include "content/link/draft.h"
#include "content/link/room_places.h"

// The linker for plans, places and conditions, which come both from content (json/read_plan.h) and
// from the API's requests (codec/decode_plan.h). A decoder checks each value alone: its type, range
// and pattern. Every rule that relates one field to another, or to the world, is here.
namespace belfry::content {

// How the linker looks names up and reports errors, in one of the two formats.
class LinkContext {
 public:
  enum class Kind : uint8_t { kMarker, kRoom, kSeason, kWeekday, kFlag };

  // A broken rule, in the words of each format, since their fields have different names.
  struct Problem {
    std::string in_content;
    std::string in_request;  // It goes on from the field's path: "is only for a patrol".
    bool of_parent = false;  // A request's error names the message that holds the field.
  };

  virtual ~LinkContext() = default;

  // Reports a name that is not defined.
  virtual std::optional<uint32_t> Resolve(Kind kind, const Name& name) = 0;

  // Unset if the calendar could not be read.
  virtual std::optional<int> DaysPerSeason() const = 0;

  virtual void Refuse(Location where, const Problem& problem) = 0;

  // False if an error may have left markers or rooms out of place, so that they cannot be judged.
  bool is_map_sound = true;
  RoomPlaces room_places;
};

// Seasons or weekdays. Unset if any of them is unknown.
std::optional<Choices> LinkChoices(LinkContext::Kind kind, const std::vector<Name>& names,
                                   LinkContext& context);

// Its chance has no key yet: see ChanceKeys. The same goes for that of a plan.
Condition LinkCondition(const ConditionDraft& when, LinkContext& context);

// These two need only the map of `world`.
Place LinkPlace(const PlaceDraft& draft, const World& world, LinkContext& context);
Plan LinkPlan(const PlanDraft& draft, const World& world, LinkContext& context);

// What identifies a plan among those of `owner`: its mode, and its leader, first marker or room.
Draw LineOfPlan(Draw owner, const PlanDraft& plan);

}  // namespace belfry::content
