#pragma once

#include <absl/status/statusor.h>

#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "shard/change.h"
#include "shard/errors.h"
#include "shard/ledger.h"
#include "shard/remembered.h"
#include "shard/saver.h"
#include "shard/timekeeper.h"

namespace belfry::shard {

// Makes the changes that have to be saved, one at a time: each is worked out, committed with its
// request's id and reply, and only then applied and answered. So nobody sees what the disk refused,
// and a retry gets the first reply. The simulation waits during the commit, so that what is applied
// is exactly what was saved.
// Not thread-safe: the shard's loop owns it.
class Changes {
 public:
  Changes(Timekeeper& timekeeper, Saver& saver, Ledger& ledger)
      : timekeeper_(timekeeper), saver_(saver), ledger_(ledger) {}

  // When its turn comes, `prepare` is given the request and a response to fill in, and returns the
  // change or the reason why there is none. It must change nothing itself.
  template <typename Request, typename Response, typename Prepare>
  void Make(const Request& request, Reply<Response> reply, const Prepare& prepare) {
    Job job{.request_id = request.request_id(), .request = AsRemembered(request)};
    job.prepare = [request, prepare](std::string& answer) {
      Response response;
      absl::StatusOr<Change> change = prepare(request, response);
      answer = response.SerializeAsString();
      return change;
    };
    job.reply = TakingBytes(std::move(reply));
    Enqueue(std::move(job));
  }

  // For a change that has been saved elsewhere, and is made whatever this disk does. `task` is run
  // as soon as no other is being committed, and may call Impose.
  void InBetween(std::function<void()> task);
  void Impose(const Change& change);

  // Refuses the changes that wait their turn. One that is being saved still completes.
  void RefuseWaiting(const absl::Status& why);

 private:
  struct Job {
    std::string request_id;
    std::string request;
    std::function<absl::StatusOr<Change>(std::string& answer)> prepare;
    Reply<std::string> reply;
  };

  void Enqueue(Job job);
  void BeginNext();
  void Apply(const Change& change);
  absl::StatusOr<std::string> End(const Job& job, const absl::StatusOr<Change>& change,
                                  const std::string& answer,
                                  const absl::StatusOr<Saver::Earlier>& earlier);

  Timekeeper& timekeeper_;
  Saver& saver_;
  Ledger& ledger_;
  std::deque<Job> waiting_;
  std::vector<std::function<void()>> in_between_;
};

}  // namespace belfry::shard
