#pragma once

#include <vector>

#include "belfry/v1/conditions.pb.h"
#include "codec/request_reader.h"
#include "sim/state/directions.h"

namespace belfry::api {

// Reads the "as if" `flags` of a request. One that has that value now counts too, since the clock
// might change it.
std::vector<sim::FlagChange> ReadFlagChanges(
    codec::RequestReader& read, const google::protobuf::RepeatedPtrField<v1::Flag>& flags);

}  // namespace belfry::api
