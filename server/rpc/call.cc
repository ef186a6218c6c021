#include "rpc/call.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <grpcpp/server_context.h>

namespace belfry::rpc {

std::string Call::Method() const {
  return std::string(absl::StripSuffix(request->GetDescriptor()->name(), "Request"));
}

std::string Call::Header(const char* name) const {
  const auto found = context->client_metadata().find(name);
  if (found == context->client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

// gRPC gives a URI, such as ipv6:%5B::1%5D:50000. Only the bridge comes in by other than IP.
std::string Call::Peer() const {
  const std::string uri = context->peer();
  if (!uri.starts_with("ipv")) return Header("belfry-peer");
  return absl::StrReplaceAll(uri.substr(uri.find(':') + 1), {{"%5B", "["}, {"%5D", "]"}});
}

}  // namespace belfry::rpc
