#pragma once

#include <vector>

#include "belfry/v1/conditions.pb.h"
#include "codec/request_reader.h"
#include "sim/schedule/schedule_context.h"

namespace belfry::api {

// Reads the "as if" `flags` of a request, and returns those that differ from the present ones.
std::vector<sim::FlagIndex> ReadToggledFlags(
    codec::RequestReader& read, const google::protobuf::RepeatedPtrField<v1::Flag>& flags,
    const sim::ScheduleContext& context);

}  // namespace belfry::api
