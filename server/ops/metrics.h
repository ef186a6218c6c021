#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "ops/vitals.h"

namespace belfry::v1 {
class GetStatusResponse;
}

namespace belfry::ops {

// A shard's figures, for Prometheus. No label holds anything that a client has chosen. Thread-safe.
class Metrics {
 public:
  explicit Metrics(const Vitals& vitals);
  ~Metrics();

  void CountCall(const std::string& method);
  void CountError(const std::string& reason);
  void CountHttpResponse(unsigned status);
  void ObserveLoopLag(std::chrono::duration<double> lag);
  void ObserveCommit(std::chrono::duration<double> time);
  void SetCertificateExpiry(std::chrono::duration<double> since_1970);
  void SetSecretsCurrent(bool current);

  // From one thread.
  void Update(const v1::GetStatusResponse& status);

  std::string Text() const;

 private:
  struct State;

  const Vitals& vitals_;
  std::unique_ptr<State> state_;
};

// What the parts of a running shard report to, and its ports read from.
struct Instruments {
  Vitals vitals;
  Metrics metrics{vitals};
};

}  // namespace belfry::ops
