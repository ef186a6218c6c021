#pragma once

#include <string>
#include <vector>

#include "belfry/v1/plan.pb.h"
#include "codec/request_reader.h"

// Decodes the API's plans and their parts into content's drafts, and links them by the same rules
// as content (content/link/link_plan.h). Errors go to the RequestReader.
namespace belfry::codec {

// Its chance has no key yet.
content::Condition ReadCondition(RequestReader& read, const std::string& field,
                                 const v1::Condition& condition);
content::Place ReadPlace(RequestReader& read, const std::string& field, const v1::Place& place);

// The plans of an order.
std::vector<content::Plan> ReadPlans(RequestReader& read, const std::string& field,
                                     const google::protobuf::RepeatedPtrField<v1::Plan>& plans);

// Refuses a leader that another shard runs.
void RequireLeaderInZone(RequestReader& read, const std::string& field, const std::string& leader);

}  // namespace belfry::codec
