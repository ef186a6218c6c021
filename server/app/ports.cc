#include "app/ports.h"

#include <spdlog/spdlog.h>

#include <filesystem>
#include <optional>
#include <utility>

#include "access/own_certificate.h"

namespace belfry::app {
namespace {

namespace fs = std::filesystem;

// Unset if `text` is.
absl::StatusOr<std::optional<rpc::Address>> ReadAddress(const std::optional<std::string>& text,
                                                        const AccessFlags& flags) {
  if (!text) return std::nullopt;
  const absl::StatusOr<rpc::Address> address = rpc::ParseAddress(*text);
  if (!address.ok()) return address.status();
  if (address->IsLoopback() || !flags.keys.empty() || flags.insecure) return *address;
  return absl::InvalidArgumentError(
      "a shard with no keys serves loopback only, and " + *text +
      " is open to others. Give --keys FOLDER (`belfry key FOLDER` makes one), or --insecure to "
      "let in anyone who can reach it");
}

absl::Status RequireTls(const std::optional<rpc::Address>& address, const AccessFlags& flags) {
  if (!address || address->IsLoopback() || !flags.tls_cert.empty() || flags.tls_ends_at_proxy ||
      flags.insecure) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      "there is no TLS, so tokens sent to " + address->ToString() +
      " could be read on the way. Give --tls-cert FILE, or --tls-ends-at-proxy if only a proxy "
      "that adds TLS can reach it");
}

bool IsMissingOrEmpty(const fs::path& path) {
  std::error_code error;
  return (!fs::exists(path, error) ||
          (fs::is_directory(path, error) && fs::is_empty(path, error))) &&
         !error;
}

absl::Status CheckRoomFor(const access::CertificateFiles& certificate,
                          const std::optional<fs::path>& keys) {
  if (!IsMissingOrEmpty(certificate.chain)) return absl::OkStatus();
  if (!IsMissingOrEmpty(certificate.key)) {
    return absl::InvalidArgumentError(certificate.chain.string() +
                                      " is missing but its key is not; put it back, or delete " +
                                      certificate.key.string() + " to have both made");
  }
  const auto whole = [](const fs::path& path) { return fs::absolute(path).lexically_normal(); };
  if (keys && whole(*keys / certificate.chain.filename()) == whole(certificate.chain))
    return absl::InvalidArgumentError(
        "put --tls-cert outside --keys, where a .pem file is a public key for tokens");
  return absl::OkStatus();
}

absl::Status MakeMissing(const access::Secrets::Files& files, const ServeFlags& flags) {
  if (!files.keys && !files.certificate)
    return absl::InvalidArgumentError(
        "--make-secrets needs --keys or --tls-cert, to know where they go");
  if (files.certificate) {
    if (absl::Status fit = CheckRoomFor(*files.certificate, files.keys); !fit.ok()) return fit;
  }
  if (files.keys && IsMissingOrEmpty(*files.keys)) {
    const absl::StatusOr<fs::path> key = access::AddKey(*files.keys);
    if (!key.ok()) return key.status();
    spdlog::info("made the key {}", key->string());
  }
  if (!files.certificate || !IsMissingOrEmpty(files.certificate->chain)) return absl::OkStatus();
  absl::Status made =
      access::MakeCertificate(*files.certificate, flags.allowed_hosts, access::WallNow());
  if (made.ok()) spdlog::info("made the certificate {}", files.certificate->chain.string());
  return made;
}

absl::StatusOr<std::shared_ptr<access::Secrets>> LoadSecrets(const ServeFlags& serve) {
  const AccessFlags& flags = serve.access;
  if (flags.tls_cert.empty() && !flags.tls_key.empty())
    return absl::InvalidArgumentError("--tls-key needs --tls-cert");
  access::Secrets::Files files{.audience = flags.audience};
  if (!flags.keys.empty()) files.keys = flags.keys;
  if (!flags.tls_cert.empty())
    files.certificate = {flags.tls_cert, flags.tls_key.empty() ? flags.tls_cert : flags.tls_key};
  if (flags.make_secrets) {
    if (absl::Status made = MakeMissing(files, serve); !made.ok()) return made;
    files.renew_for = serve.allowed_hosts;
  }
  return access::Secrets::Load(std::move(files));
}

}  // namespace

absl::StatusOr<Ports> Ports::Open(const ServeFlags& flags) {
  const AccessFlags& access = flags.access;
  const auto grpc = ReadAddress(flags.listen, access);
  const auto http = ReadAddress(flags.http, access);
  const auto metrics = ReadAddress(flags.metrics, access);
  for (const auto* address : {&grpc, &http, &metrics}) {
    if (!address->ok()) return address->status();
  }
  for (const auto& address : {*grpc, *http}) {
    if (absl::Status safe = RequireTls(address, access); !safe.ok()) return safe;
  }
  const auto origin_policy =
      http::OriginPolicy::Allowing(flags.allowed_hosts, flags.allowed_origins);
  if (!origin_policy.ok()) return origin_policy.status();
  const auto secrets = LoadSecrets(flags);
  if (!secrets.ok()) return secrets.status();

  Ports ports;
  ports.options_ = {.address = grpc->value_or(rpc::Address()),
                    .policy = {.secrets = *secrets,
                               .limits = {access.player_calls_per_second, access.player_watches,
                                          access.player_talks, access.player_radius_mm}},
                    .advertised = flags.etcd.advertise,
                    .advertised_http = flags.etcd.advertise_http};
  if (access.keys.empty() && access.insecure) {
    spdlog::warn("there are no keys, so every caller is an admin");
  } else if (access.keys.empty()) {
    ports.options_.policy.proxy_guard = std::make_shared<access::ProxyGuard>(flags.allowed_hosts);
    spdlog::info(
        "there are no keys, so every caller on this machine is an admin, and proxies are refused");
  }
  ports.WarnIfExposed(ports.options_.address);
  absl::Status status;
  if (const std::optional<rpc::Address>& address = *http)
    status.Update(ports.OpenHttp(flags, *address, *origin_policy));
  if (const std::optional<rpc::Address>& address = *metrics)
    status.Update(ports.OpenMetrics(*address));
  if (!status.ok()) return status;
  ports.options_.http = ports.http_.server.get();
  if (ports.options_.http != nullptr && ports.options_.advertised_http.empty())
    ports.options_.advertised_http = ports.Scheme() + ports.http_.address.ForOthers();
  ports.Refresh();
  return ports;
}

void Ports::OnStarted() const {
  options_.policy.secrets->StartRenewing();
  Refresh();
  if (http_.server == nullptr) return;
  spdlog::info("the inspector and calls by HTTP on {}{}/", Scheme(), http_.address.ToString());
}

std::string Ports::Scheme() const {
  return options_.policy.secrets->certificate() == nullptr ? "http://" : "https://";
}

void Ports::Refresh() const {
  if (options_.policy.proxy_guard != nullptr) options_.policy.proxy_guard->Refresh();
  ops::Telemetry& telemetry = *options_.policy.telemetry;
  telemetry.metrics.SetSecretsCurrent(options_.policy.secrets->Refresh(access::WallNow()));
  if (const auto certificate = options_.policy.secrets->certificate()) {
    telemetry.metrics.SetCertificateExpiry(certificate->expires.time_since_epoch());
    telemetry.health_state.set_certificate_expiry(certificate->expires);
  }
}

absl::Status Ports::Listen(const rpc::Address& address, http::Settings settings,
                           Listener& listener) {
  auto server = http::Server::Listen(address.ip, address.port, std::move(settings));
  if (!server.ok()) return server.status();
  listener.server = *std::move(server);
  listener.address = {address.ip, listener.server->port()};
  return absl::OkStatus();
}

absl::Status Ports::OpenHttp(const ServeFlags& flags, const rpc::Address& address,
                             const http::OriginPolicy& origin_policy) {
  WarnIfExposed(address);
  const std::chrono::duration<double> request_timeout(flags.http_timeout_seconds);
  return Listen(address,
                {origin_policy, options_.policy.secrets, options_.policy.telemetry,
                 ceil<std::chrono::milliseconds>(request_timeout),
                 std::chrono::seconds(flags.http_idle_seconds), options_.policy.proxy_guard},
                http_);
}

absl::Status Ports::OpenMetrics(const rpc::Address& address) {
  if (absl::Status listening = Listen(address, {.telemetry = options_.policy.telemetry}, metrics_);
      !listening.ok())
    return listening;
  metrics_.server->StartMonitoringOnly();
  spdlog::info("metrics and probes, with no token, on http://{}/", metrics_.address.ToString());
  return absl::OkStatus();
}

void Ports::WarnIfExposed(const rpc::Address& address) const {
  if (address.IsLoopback() || options_.policy.secrets->has_keys()) return;
  spdlog::warn("there is no authentication: anyone who can reach {} can make every call",
               address.ToString());
}

}  // namespace belfry::app
