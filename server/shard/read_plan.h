#pragma once

#include <string>

#include "belfry/v1/plan.pb.h"
#include "shard/arguments.h"

// The API's plans and their parts, held to what content is held to. See Arguments.
namespace belfry::shard {

content::Condition ReadCondition(Arguments& read, const std::string& field,
                                 const v1::Condition& condition);
content::Place ReadPlace(Arguments& read, const std::string& field, const v1::Place& place);
content::Plan ReadPlan(Arguments& read, const std::string& field, const v1::Plan& plan);

}  // namespace belfry::shard
