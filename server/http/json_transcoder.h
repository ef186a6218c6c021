#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <string_view>

namespace belfry::http {

// Turns a message, as protobuf has just serialized it, into its standard JSON form. Protobuf's own
// converter resolves every type anew for each message, which costs more than all the rest of a
// watch. This one has no maps and no well-known types, since the API has none.
std::string TranscodeToJson(const google::protobuf::Descriptor& type, std::string_view serialized);

}  // namespace belfry::http
