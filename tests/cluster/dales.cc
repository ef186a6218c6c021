#include "cluster/dales.h"

#include <absl/strings/str_split.h>

namespace belfry::test {

Dale::Dale(const Etcd& etcd, std::string zone, Arguments flags)
    : etcd_(etcd), zone_(std::move(zone)), flags_(std::move(flags)), address_(FreeAddress()) {
  client = Client::Connect(Options("admin olga"));
}

void Dale::Launch() {
  Arguments arguments = {"serve", world, "--zone=" + zone_, "--db=" + database(),
                         "--listen=" + address_};
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  program_ = std::make_unique<Program>(arguments, Variables());
}

Arguments Dale::Variables() const {
  return {"BELFRY_KEYS=" + etcd_.secret("keys"),
          "BELFRY_TLS_CERT=" + etcd_.secret("cert.pem"),
          "BELFRY_TLS_KEY=" + etcd_.secret("key.pem"),
          "BELFRY_ETCD=" + etcd_.addresses(),
          "BELFRY_ETCD_CA=" + etcd_.secret("etcd-ca.pem"),
          "BELFRY_ETCD_CERT=" + etcd_.secret("etcd-cert.pem"),
          "BELFRY_ETCD_KEY=" + etcd_.secret("etcd-key.pem")};
}

void Dale::Start() {
  Launch();
  LoggedAddress(*program_);
}

int Dale::Stop(int signal) {
  program_->Signal(signal);
  return program_->Wait();
}

ClientOptions Dale::Options(const std::string& token_words) const {
  const Arguments mint =
      absl::StrSplit("token " + token_words + " --keys " + etcd_.secret("keys"), ' ');
  return {.address = address_,
          .retry_for = std::chrono::seconds(40),
          .tls = TlsOptions{ReadFile(etcd_.secret("ca.pem"))},
          .token = Belfry(mint).out};
}

Finished Dale::Run(Arguments arguments) const {
  arguments.insert(arguments.begin() + 1, {"--server=" + address_, "--keys=" + etcd_.secret("keys"),
                                           "--ca=" + etcd_.secret("ca.pem")});
  return Belfry(arguments);
}

}  // namespace belfry::test
