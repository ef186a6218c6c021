#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "http/settings.h"

// The flags of `belfry serve`. cli/options/ fills them in, and its help says what each means.
namespace belfry::app {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7420";

struct ModelFlags {
  std::string url;
  std::string name;
  std::string key;
  std::string key_file;
  std::string extra;
  double timeout_seconds = 10;
  size_t queue = 256;
  int parallel = 2;
};

struct AccessFlags {
  std::string keys;
  std::string audience = "belfry";
  std::string tls_cert;
  std::string tls_key;
  bool tls_ends_at_proxy = false;
  bool make_secrets = false;
  bool insecure = false;
  double player_calls_per_second = 100;
  size_t player_watches = 16;
  size_t player_talks = 8;
  int64_t player_radius_mm = 1'000'000;
};

struct EtcdFlags {
  std::vector<std::string> addresses;
  std::string prefix = "/belfry/";
  std::string ca;
  std::string cert;
  std::string key;
  std::string advertise;
  std::string advertise_http;
};

struct ServeFlags {
  std::string world;
  std::string zone;
  std::string db = "belfry.db";
  std::string listen = kDefaultAddress;
  std::optional<std::string> http;
  std::optional<std::string> metrics;
  double http_timeout_seconds = 10;
  int64_t http_idle_seconds = http::kDefaultIdleTimeout.count();
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  std::string downtime = "wait";
  bool paused = false;
  bool reload_on_change = false;
  size_t event_history = 100'000;
  double talk_lease_seconds = 10;
  int longest_step_ms = 25;
  std::string log_level = "info";
  std::string log_format = "text";
  double drain_seconds = 0;
  AccessFlags access;
  ModelFlags model;
  EtcdFlags etcd;
};

}  // namespace belfry::app
