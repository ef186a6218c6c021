#pragma once

#include <string>

#include "belfry/v1/explanation.pb.h"
#include "sim/schedule/planner.h"

// Formats the parts of a world as text, for explanations and warnings.
namespace belfry::insight {

// "1 h 5 min", "40 s".
std::string InWords(base::GameDuration duration);

// "06:40", or "25:30" after midnight.
std::string InWords(const content::Entry& entry);

// "sit at bench", "patrol gate, wall".
std::string InWords(const sim::World& world, const sim::Plan& plan);

// "wed, day 3 of core:spring".
std::string InWords(const content::Calendar& calendar, const content::Date& date);

// "town/baker.json:14".
std::string InWords(const sim::World& world, const content::Source& source);

// The first part of a `when` that does not hold: `flag "rain" is off`. Empty if it holds.
std::string WhyNot(const sim::ScheduleContext& context, const content::Condition& when,
                   const content::Date& date);

// The same for an entry's `seasons` and `when`.
std::string WhyNot(const sim::ScheduleContext& context, const content::Entry& entry,
                   const content::Date& date);

// Why an NPC cannot carry out a plan, seats aside. Empty if it can.
std::string WhyNot(const sim::ScheduleContext& context, sim::NpcIndex npc, const sim::Plan& plan,
                   const sim::Task& task);

v1::Source Describe(const sim::World& world, const content::Source& source);

}  // namespace belfry::insight
