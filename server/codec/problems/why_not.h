#pragma once

#include <absl/status/status.h>

#include <span>
#include <string>

#include "sim/schedule/planner.h"

// Plans as text, and why they cannot be carried out.
namespace belfry::codec {

// "sit at bench", "patrol gate, wall", "visit crown or swan", "follow my:hal".
std::string InWords(const sim::World& world, const sim::Plan& plan);

// The first part of a failed `when` that does not hold: `flag "rain" is off`. If all the rest
// holds, that is its chance.
std::string WhyNot(const sim::ScheduleContext& context, const content::Condition& when,
                   const content::Date& date);

// The same for an entry's `seasons` and `when`.
std::string WhyNot(const sim::ScheduleContext& context, const content::Entry& entry,
                   const content::Date& date);

// Why the planner's NPC cannot carry out a plan, seats aside. Empty if it can.
std::string WhyNot(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task);

// The same for a known obstacle.
std::string WhyNot(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task,
                   sim::Obstacle obstacle);

// Why the places of a plan that are tried before `chosen` were passed over, or all of them if that
// is null. One that has no other obstacle had no seat free.
std::string WhyPassedOver(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task,
                          const content::Place* chosen = nullptr);

// `the gate "north" is closed since flag "siege" is on`, for the first of some ways that are closed
// on `date`.
std::string WhyClosed(const sim::ScheduleContext& context,
                      std::span<const content::ClosableIndex> ways, const content::Date& date);

// Why a stored order or raid does not fit the content: a RequestReader's error, without the path of
// its field.
std::string WhyDormant(const absl::Status& error);

}  // namespace belfry::codec
