#include "app/cluster_flags.h"

#include <absl/strings/str_cat.h>

#include <regex>

#include "base/spelling.h"

namespace belfry::app {
namespace {

absl::Status CheckAddress(const char* flag, const std::string& text) {
  static const std::regex form(R"((?:[\w.-]{1,253}|\[[\da-fA-F:.]{2,45}\]):([1-9]\d{0,4}))");
  if (std::smatch port; std::regex_match(text, port, form) && std::stoi(port[1]) <= 65535)
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(flag, ": ", base::Quoted(text), " is not HOST:PORT"));
}

// Without looking a name up, since it need not resolve yet.
bool IsLoopback(const std::string& address) {
  static const std::regex form(R"((localhost|127(\.\d+){3}|\[::1\]):\d+)");
  return std::regex_match(address, form);
}

absl::Status Check(const ServeFlags& serve) {
  const EtcdFlags& flags = serve.etcd;
  absl::Status status;
  const auto require = [&](bool condition, const std::string& problem) {
    if (!condition) status.Update(absl::InvalidArgumentError(problem));
  };
  require(!serve.zone.empty(), "--etcd needs --zone; a shard of the whole world needs no etcd");
  require(flags.prefix.ends_with('/'), "--etcd-prefix must end in a slash");
  require(flags.cert.empty() || !flags.ca.empty(), "--etcd-cert needs --etcd-ca");
  require(flags.key.empty() || !flags.cert.empty(), "--etcd-key needs --etcd-cert");
  for (const std::string& address : flags.addresses) {
    status.Update(CheckAddress("--etcd", address));
    require(!flags.ca.empty() || IsLoopback(address) || serve.access.insecure,
            "etcd at " + address +
                " is not on loopback, and whoever can pose as it can set the "
                "clock. Give --etcd-ca FILE for TLS, or --insecure to do without");
  }
  if (!flags.advertise.empty()) status.Update(CheckAddress("--advertise", flags.advertise));
  const std::string& url = flags.advertise_http;
  require(
      url.empty() || (url.size() <= 512 && std::regex_match(url, std::regex("https?://[!-~]+"))),
      "--advertise-http must be a URL, such as https://north.example.com:7421");
  return status;
}

}  // namespace

absl::StatusOr<std::shared_ptr<etcd::EtcdCluster>> MemberFrom(const ServeFlags& flags) {
  const EtcdFlags& etcd = flags.etcd;
  if (etcd.addresses.empty()) {
    if ((etcd.ca + etcd.cert + etcd.key + etcd.advertise + etcd.advertise_http).empty())
      return nullptr;
    return absl::InvalidArgumentError("--etcd-* and --advertise* mean nothing without --etcd");
  }
  const etcd::Endpoints endpoints{etcd.addresses, etcd.ca, etcd.cert,
                                  etcd.key.empty() ? etcd.cert : etcd.key};
  absl::Status status = Check(flags);
  status.Update(etcd::CheckFiles(endpoints));
  if (!status.ok()) return status;
  return std::make_shared<etcd::EtcdCluster>(endpoints, etcd.prefix, flags.db);
}

}  // namespace belfry::app
