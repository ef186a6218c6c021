#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>
#include <utility>
#include <vector>

namespace belfry::engine {

// Leases of one kind, indexed by token and by idempotency key. One that has ended is kept for a
// while, so that its holder can learn why. A Lease has a `token`, a `request_id`, and a
// `request()`: the key, which is the same for every retry. Pointers are valid until the next Add or
// Trim.
template <typename Lease>
class LeaseTable {
 public:
  // The token must be new.
  Lease& Add(Lease lease) {
    if (!lease.request_id.empty()) token_of_request_[lease.request()] = lease.token;
    Lease& entry = by_token_[lease.token];
    return entry = std::move(lease);
  }

  Lease& at(const std::string& token) { return by_token_.at(token); }
  const Lease& at(const std::string& token) const { return by_token_.at(token); }

  // Null if the token is unknown.
  Lease* Find(const std::string& token) {
    const auto found = by_token_.find(token);
    return found == by_token_.end() ? nullptr : &found->second;
  }

  // The lease that an earlier attempt of the same request took, or null.
  const Lease* FindByRequest(const Lease& wanted) const {
    const auto found = token_of_request_.find(wanted.request());
    return found == token_of_request_.end() ? nullptr : &at(found->second);
  }

  // Once for each lease.
  void MarkEnded(const Lease& lease) { ended_.push_back(lease.token); }

  // Forgets all but the last `kept` of the leases that have ended.
  void Trim(size_t kept) {
    for (; ended_.size() > kept; ended_.pop_front()) {
      token_of_request_.erase(by_token_.extract(ended_.front()).mapped().request());
    }
  }

  // The leases that satisfy `wanted`, ended or not, in no order.
  template <typename Wanted>
  std::vector<const Lease*> Select(Wanted wanted) const {
    std::vector<const Lease*> leases;
    for (const auto& [token, lease] : by_token_) {
      if (wanted(lease)) leases.push_back(&lease);
    }
    return leases;
  }

  // Removes the lease from the request index, so that the fields of its key may be edited.
  Lease& ForgetRequest(const std::string& token) {
    Lease& lease = at(token);
    token_of_request_.erase(lease.request());
    lease.request_id.clear();
    return lease;
  }

  size_t live_count() const { return by_token_.size() - ended_.size(); }

 private:
  using Request = decltype(std::declval<Lease>().request());

  absl::flat_hash_map<std::string, Lease> by_token_;
  absl::flat_hash_map<Request, std::string> token_of_request_;
  std::deque<std::string> ended_;  // Oldest first.
};

}  // namespace belfry::engine
