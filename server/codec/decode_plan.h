#pragma once

#include <string>

#include "belfry/v1/plan.pb.h"
#include "codec/request_reader.h"

// Decodes the API's plans and their parts into content's drafts, and links them by the same rules
// as content (content/link/link_plan.h). Errors go to the RequestReader.
namespace belfry::codec {

content::Condition ReadCondition(RequestReader& read, const std::string& field,
                                 const v1::Condition& condition);
content::Place ReadPlace(RequestReader& read, const std::string& field, const v1::Place& place);
content::Plan ReadPlan(RequestReader& read, const std::string& field, const v1::Plan& plan);

}  // namespace belfry::codec
