#pragma once

#include <string>

#include "belfry/v1/explanation.pb.h"
#include "codec/problems/why_not.h"
#include "sim/schedule/planner.h"

// Formats the parts of a world as text, for explanations and warnings.
namespace belfry::insight {

// A plan, and why it cannot be carried out, are worded as in the replies to orders.
using codec::InWords;
using codec::WhyNot;

// "1 h 5 min", "40 s".
std::string InWords(base::GameDuration duration);

// "06:40", or "25:30" after midnight.
std::string InWords(const content::Entry& entry);

// "wed, day 3 of core:spring".
std::string InWords(const content::Calendar& calendar, const content::Date& date);

// "town/baker.json:14".
std::string InWords(const sim::World& world, const content::Source& source);

// "d3 06:40:05".
std::string ToTheSecond(base::GameTime time);

v1::Source Describe(const sim::World& world, const content::Source& source);

// It has no source if `source` has no line.
v1::Verdict MakeVerdict(const sim::World& world, const std::string& subject,
                        const content::Source& source, v1::Outcome outcome,
                        const std::string& reason = "");

}  // namespace belfry::insight
