#pragma once

#include <string>

// A request as it is stored to recognise its retries: its type, a space, and its bytes.
namespace belfry::engine {

template <typename Request>
std::string ToStoredRequest(const Request& request) {
  return request.GetTypeName() + " " + request.SerializeAsString();
}

template <typename Request>
Request FromStoredRequest(const std::string& stored) {
  Request request;
  request.ParseFromString(stored.substr(stored.find(' ') + 1));
  return request;
}

}  // namespace belfry::engine
