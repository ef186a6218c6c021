#include "ops/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <map>

#include "belfry/v1/admin_service.pb.h"

namespace belfry::ops {
namespace {

using Counters = prometheus::Family<prometheus::Counter>;
using Gauges = prometheus::Family<prometheus::Gauge>;

void SetEach(Gauges& gauges, const char* label, const std::map<std::string, double>& values) {
  for (const auto& [name, value] : values) gauges.Add({{label, name}}).Set(value);
}

void RaiseTo(prometheus::Counter& counter, uint64_t total) {
  counter.Increment(static_cast<double>(total) - counter.Value());
}

}  // namespace

struct Metrics::State {
  Counters& Counter(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Gauges& Gauge(const char* name, const char* help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  }
  prometheus::Histogram& Seconds(const char* name, const char* help) {
    const prometheus::Histogram::BucketBoundaries edges = {
        0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10};
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, edges);
  }

  prometheus::Registry registry;
  Gauges& info = Gauge("belfry_info", "Always 1, with the version, the world's id and the zone");
  Gauges& live = Gauge("belfry_live", "1 while the shard's event loop is running");
  Gauges& ready = Gauge("belfry_ready", "1 while the shard should be sent clients");
  Gauges& saving = Gauge("belfry_saving", "1 while the disk answers and takes writes");
  Gauges& content = Gauge("belfry_content_current", "0 if the last reload was refused");
  Gauges& starts = Gauge("belfry_epoch", "How many times a shard has started on this database");
  Gauges& clock = Gauge("belfry_clock_seconds", "Game time since d1 00:00");
  Gauges& rate = Gauge("belfry_clock_rate", "Game seconds a real second, or 0 while paused");
  Gauges& npcs = Gauge("belfry_npcs", "NPCs, by state");
  Gauges& watchers = Gauge("belfry_watchers", "Open streams, by what they watch");
  Gauges& talks = Gauge("belfry_talks", "Talks going on");
  Gauges& directions = Gauge("belfry_directions", "Orders, raids and leases of control");
  Gauges& certificate =
      Gauge("belfry_certificate_expiry_timestamp_seconds", "When the certificate in use expires");
  Gauges& secrets = Gauge("belfry_secrets_current",
                          "Whether the files of keys and certificate are all right and in use");
  Gauges& etcd = Gauge("belfry_etcd_reachable", "1 while the clock and the flags can be changed");
  Gauges& drift = Gauge("belfry_clock_drift_seconds",
                        "Real time by which the clock is ahead of the record in etcd");
  Counters& events = Counter("belfry_events_total", "Events added to the log");
  Counters& calls = Counter("belfry_calls_total", "Calls and streams begun, by method");
  Counters& errors =
      Counter("belfry_errors_total", "Calls and streams that ended in an error, by reason");
  Counters& http = Counter("belfry_http_responses_total", "Responses of the HTTP port, by status");
  Counters& turns =
      Counter("belfry_model_turns_total", "Turns put to the model, by what became of them");
  prometheus::Histogram& loop_lag =
      Seconds("belfry_loop_lag_seconds", "How late each tick of the shard's loop began");
  prometheus::Histogram& commit =
      Seconds("belfry_commit_seconds", "How long each commit to SQLite took");
};

Metrics::Metrics(const HealthState& health_state)
    : health_state_(health_state), state_(std::make_unique<State>()) {}

Metrics::~Metrics() = default;

void Metrics::CountCall(const std::string& method) {
  state_->calls.Add({{"method", method}}).Increment();
}

void Metrics::CountError(const std::string& reason) {
  state_->errors.Add({{"reason", reason}}).Increment();
}

void Metrics::CountHttpResponse(unsigned status) {
  state_->http.Add({{"status", std::to_string(status)}}).Increment();
}

void Metrics::ObserveLoopLag(std::chrono::duration<double> lag) {
  state_->loop_lag.Observe(lag.count());
}

void Metrics::ObserveCommit(std::chrono::duration<double> time) {
  state_->commit.Observe(time.count());
}

void Metrics::SetCertificateExpiry(std::chrono::duration<double> since_1970) {
  state_->certificate.Add({}).Set(since_1970.count());
}

void Metrics::SetSecretsCurrent(bool current) { state_->secrets.Add({}).Set(current ? 1 : 0); }

void Metrics::Update(const v1::GetStatusResponse& status) {
  State& all = *state_;
  all.info
      .Add({{"version", status.version()}, {"world", status.world_id()}, {"zone", status.zone()}})
      .Set(1);
  all.content.Add({}).Set(status.reload_error().empty() ? 1 : 0);
  all.starts.Add({}).Set(static_cast<double>(status.epoch()));
  all.clock.Add({}).Set(static_cast<double>(status.clock().time_ms()) / 1000);
  all.rate.Add({}).Set(status.clock().paused() ? 0 : status.clock().rate());
  all.talks.Add({}).Set(status.talk_count());
  SetEach(all.npcs, "state",
          {{"at_place", status.at_place_count()},
           {"walking", status.walking_count()},
           {"hurrying", status.hurrying_count()},
           {"talking", status.talking_count()}});
  SetEach(all.watchers, "of",
          {{"area", status.watcher_count()},
           {"scene", status.scene_watcher_count()},
           {"events", status.event_watcher_count()}});
  SetEach(all.directions, "kind",
          {{"order", status.order_count()},
           {"raid", status.raid_count()},
           {"control", status.control_count()}});
  RaiseTo(all.events.Add({}), status.event_count());
  if (status.has_etcd()) {
    all.etcd.Add({}).Set(status.etcd().error().empty() ? 1 : 0);
    all.drift.Add({}).Set(static_cast<double>(status.etcd().drift_ms()) / 1000 /
                          status.clock().rate());
  }
  if (!status.has_model()) return;
  RaiseTo(all.turns.Add({{"outcome", "used"}}), status.model().used_count());
  RaiseTo(all.turns.Add({{"outcome", "rejected"}}), status.model().rejected_count());
  RaiseTo(all.turns.Add({{"outcome", "failed"}}), status.model().failed_count());
  RaiseTo(all.turns.Add({{"outcome", "dropped"}}), status.model().dropped_count());
}

std::string Metrics::Text() const {
  const HealthState::Reading reading = health_state_.Read();
  state_->live.Add({}).Set(reading.live ? 1 : 0);
  state_->ready.Add({}).Set(reading.ready ? 1 : 0);
  state_->saving.Add({}).Set(reading.saving ? 1 : 0);
  return prometheus::TextSerializer().Serialize(state_->registry.Collect());
}

}  // namespace belfry::ops
