#include "content/link/plan_fields.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <optional>
#include <string>

#include "content/model/limits.h"

namespace belfry::content {
namespace {

void CheckStopCount(const PlanDraft& patrol, LinkContext& context) {
  const size_t count = patrol.places.size();
  if (count >= 2 && count <= kMaxStops) return;
  const std::string given = count == 0 ? "an empty list" : absl::StrCat("a list of ", count);
  const bool left_out = patrol.places_where == patrol.where;
  context.Refuse(patrol.places_where,
                 {left_out ? R"(this plan needs "places")"
                           : absl::StrFormat(R"("places" must be a list of 2 to %d, not %s)",
                                             kMaxStops, given),
                  absl::StrCat("must be from 2 to ", kMaxStops, " stops for a patrol")});
}

void CheckAlternatives(const PlanDraft& plan, Location where, LinkContext& context) {
  const size_t count = plan.places.size();
  if (plan.act.mode == Mode::kPatrol) {
    context.Refuse(where, {R"(a patrol visits all its "places", so it takes no "any_of")",
                           "is not for a patrol"});
  } else if (!plan.places_unreadable && (count < 2 || count > kMaxStops)) {
    context.Refuse(
        where, {absl::StrFormat(R"("any_of" must be a list of 2 to %d, not a list of %d%s)",
                                kMaxStops, count, count == 1 ? R"(; for one, write "place")" : ""),
                absl::StrCat("must be from 2 to ", kMaxStops, " places")});
  }
}

// A patrol has stops. Any other plan has alternatives or one place, which some may leave out.
void CheckPlaceCount(const PlanDraft& plan, LinkContext& context) {
  const Mode mode = plan.act.mode;
  if (plan.any_of) return CheckAlternatives(plan, *plan.any_of, context);
  if (plan.places_unreadable) return;
  if (mode == Mode::kPatrol) return CheckStopCount(plan, context);
  if (plan.places.size() > 1) {
    context.Refuse(plan.places_where, {R"(only the mode "patrol" takes "places")",
                                       "must be only one, except for a patrol"});
  }
  if (!plan.places.empty() || plan.room) return;
  if (mode == Mode::kWander) {
    context.Refuse(plan.places_where, {R"(this plan needs "place" or "room")",
                                       "must name a place, unless the plan has a room"});
  } else if (mode != Mode::kHome && mode != Mode::kSleep && mode != Mode::kAway) {
    context.Refuse(plan.places_where, {R"(this plan needs "place")",
                                       "must name a place, except for home, sleep and away"});
  }
}

void CheckFollower(const PlanDraft& plan, LinkContext& context) {
  if (plan.any_of || !plan.places.empty()) {
    context.Refuse(plan.any_of.value_or(plan.places_where),
                   {"a follower goes where its leader goes, so it takes no place; for where to go "
                    "without the leader, add a plan after this one",
                    "is not for a follower, which goes where its leader goes"});
  }
  if (plan.leader || plan.leader_unreadable) return;
  context.Refuse(
      plan.where,
      {plan.with.empty() ? R"(this plan needs "leader")"
                         : R"(this plan needs "leader"; "with" does not say whom to follow)",
       "needs a leader_id to follow"});
}

void RefuseFollowersFields(const PlanDraft& plan, LinkContext& context) {
  if (plan.leader) {
    context.Refuse(plan.leader->where,
                   {R"(only the mode "follow" takes "leader")", "is only for a follower"});
  }
  const auto refuse = [&](Location where, const char* what) {
    context.Refuse(where, {absl::StrFormat(R"(only a follower has %s of its own; put this inside )"
                                           R"(the place, as in "place": {"marker": "well", ...})",
                                           what),
                           "is only for a follower; a place has its own"});
  };
  if (plan.offset) refuse(plan.offset->where, "an offset");
  if (plan.radius) refuse(plan.radius->where, "a radius");
}

void CheckWaits(const PlanDraft& plan, LinkContext& context) {
  const Mode mode = plan.act.mode;
  if (plan.longest_wait && mode != Mode::kWander) {
    context.Refuse(plan.longest_wait->where,
                   {R"(only the mode "wander" takes a longest wait)", "is only for a wanderer"});
  }
  if (mode == Mode::kPatrol) return;
  if (plan.wait && mode != Mode::kWander) {
    context.Refuse(plan.wait->where,
                   {R"(only "wander" or "patrol" takes "wait_minutes"; to leave at a set time, )"
                    R"(give the entry an "until")",
                    "is only for a patrol or a wanderer"});
  }
  for (const PlaceDraft& place : plan.places) {
    if (!place.wait) continue;
    context.Refuse(place.wait->where,
                   {R"(only a stop of a patrol has "wait_minutes" of its own; a wanderer's go on )"
                    "its plan",
                    "is only for a stop of a patrol"});
  }
}

}  // namespace

void CheckFieldsOfMode(const PlanDraft& plan, LinkContext& context) {
  CheckWaits(plan, context);
  if (plan.room && plan.act.mode != Mode::kWander) {
    context.Refuse(plan.room->where,
                   {R"(only the mode "wander" takes "room"; name a marker in it as the "place")",
                    "is only for a wanderer"});
  }
  if (plan.act.mode == Mode::kFollow) return CheckFollower(plan, context);
  RefuseFollowersFields(plan, context);
  CheckPlaceCount(plan, context);
}

}  // namespace belfry::content
