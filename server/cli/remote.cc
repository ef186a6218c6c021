#include "cli/remote.h"

#include "belfry/v1/admin_service.grpc.pb.h"
#include "connection.h"

namespace belfry::cli {
namespace {

using Stub = v1::AdminService::Stub;

ClientOptions Impatient(const std::string& address) {
  return {.address = address, .retry_for = {}, .timeout = std::chrono::seconds(15)};
}

template <typename Request, typename Response>
Result<Response> Call(Connection& connection, Method<Stub, Request, Response> method,
                      const Request& request) {
  const auto as_it_is = [](const Response& response) { return response; };
  return connection.Ask(method, request, connection.patience(), as_it_is).Wait();
}

template <typename Request, typename Response>
Result<Response> AllPages(Connection& connection, Method<Stub, Request, Response> method,
                          Request request) {
  Response all;
  do {
    Result<Response> page = Call(connection, method, request);
    if (!page.ok()) return page;
    all.MergeFrom(*page);
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  return all;
}

}  // namespace

std::unique_ptr<Client> Connect(const std::string& address) {
  return Client::Connect(Impatient(address));
}

Admin::Admin(const std::string& address)
    : connection_(std::make_unique<Connection>(Impatient(address))) {}

Admin::~Admin() = default;

Result<v1::GetStatusResponse> Admin::GetStatus() {
  return Call(*connection_, &Stub::AsyncGetStatus, {});
}

Result<v1::ListNpcsResponse> Admin::ListNpcs(const v1::ListNpcsRequest& request) {
  return AllPages(*connection_, &Stub::AsyncListNpcs, request);
}

Result<v1::ListTalksResponse> Admin::ListTalks(const v1::ListTalksRequest& request) {
  return AllPages(*connection_, &Stub::AsyncListTalks, request);
}

Point Beside(const Npc& npc) {
  Point point = npc.last_position;
  point.x += point.x > 0 ? -1_m : 1_m;
  return point;
}

}  // namespace belfry::cli
