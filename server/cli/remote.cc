#include "cli/remote.h"

#include <algorithm>

#include "belfry/v1/admin_service.grpc.pb.h"
#include "connection.h"
#include "content/spelling.h"

namespace belfry::cli {
namespace {

using Stub = v1::AdminService::Stub;

ClientOptions Impatient(const std::string& address) {
  return {.address = address, .retry_for = {}, .timeout = std::chrono::seconds(15)};
}

constexpr auto kAsItIs = [](const auto& response) { return response; };

template <typename Request, typename Response>
Result<Response> AllPages(Connection& connection, Method<Stub, Request, Response> method,
                          const Request& request) {
  const auto add = [](const Response& page, Response& all) { all.MergeFrom(page); };
  return connection.AskPages<Response>(method, request, add).Wait();
}

}  // namespace

std::unique_ptr<Client> Connect(const std::string& address) {
  return Client::Connect(Impatient(address));
}

Admin::Admin(const std::string& address)
    : connection_(std::make_unique<Connection>(Impatient(address))) {}

Admin::~Admin() = default;

Result<v1::GetStatusResponse> Admin::GetStatus() {
  return connection_->Ask(&Stub::AsyncGetStatus, {}, connection_->patience(), kAsItIs).Wait();
}

Result<v1::ListNpcsResponse> Admin::ListNpcs(const v1::ListNpcsRequest& request) {
  return AllPages(*connection_, &Stub::AsyncListNpcs, request);
}

Result<v1::ListTalksResponse> Admin::ListTalks(const v1::ListTalksRequest& request) {
  return AllPages(*connection_, &Stub::AsyncListTalks, request);
}

Result<v1::ReloadResponse> Admin::Reload(bool dry_run, const std::string& request_id) {
  v1::ReloadRequest request;
  request.set_request_id(request_id.empty() ? NewId() : request_id);
  request.set_dry_run(dry_run);
  const Connection::Patience patience{.retry_for = {}, .timeout = std::chrono::hours(24)};
  return connection_->Ask(&Stub::AsyncReload, request, patience, kAsItIs).Wait();
}

Result<Marker> FindMarker(const Map& map, const std::string& id) {
  const auto found = std::ranges::lower_bound(map.markers, id, {}, &Marker::id);
  if (found != map.markers.end() && found->id == id) return *found;
  content::NearestName nearest(id);
  for (const Marker& marker : map.markers) nearest.Consider(marker.id);
  return Error{ErrorCode::kInvalid, "INVALID_FIELD",
               "no marker " + content::Quoted(id) + nearest.Hint()};
}

Point Beside(const Npc& npc) {
  Point point = npc.last_position;
  point.x += point.x > 0 ? -1_m : 1_m;
  return point;
}

}  // namespace belfry::cli
