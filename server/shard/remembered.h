#pragma once

#include <string>
#include <utility>

#include "shard/errors.h"

// A request as the database remembers it: its type, a space, and its bytes.
namespace belfry::shard {

template <typename Request>
std::string AsRemembered(const Request& request) {
  return request.GetTypeName() + " " + request.SerializeAsString();
}

template <typename Request>
Request FromRemembered(const std::string& remembered) {
  Request request;
  request.ParseFromString(remembered.substr(remembered.find(' ') + 1));
  return request;
}

// A reply that takes the bytes of a response, which may be those of an earlier request's.
template <typename Response>
Reply<std::string> TakingBytes(Reply<Response> reply) {
  return [reply = std::move(reply)](const absl::StatusOr<std::string>& answer) {
    Response response;
    if (!answer.ok()) return reply(answer.status());
    if (!response.ParseFromString(*answer)) return reply(RequestIdReused());
    return reply(std::move(response));
  };
}

}  // namespace belfry::shard
