#include "shard/changes.h"

#include "shard/arguments.h"

namespace belfry::shard {

void Changes::InBetween(std::function<void()> task) {
  timekeeper_.held() ? in_between_.push_back(std::move(task)) : task();
}

void Changes::Impose(const Change& change) {
  saver_.SaveChange(timekeeper_.Record(), {}, &change, [](const auto& /*saved*/) {});
  Apply(change);
}

void Changes::RefuseWaiting(const absl::Status& why) {
  for (const Job& job : std::exchange(waiting_, {})) job.reply(why);
}

void Changes::Enqueue(Job job) {
  if (absl::Status id = CheckText("request_id", job.request_id); !id.ok()) {
    job.reply(id);
    return;
  }
  if (waiting_.size() >= kMostWaitingWrites) return job.reply(DiskIsBehind());
  waiting_.push_back(std::move(job));
  BeginNext();
}

void Changes::BeginNext() {
  if (timekeeper_.held() || waiting_.empty()) return;
  timekeeper_.Hold();
  const Job job = std::move(waiting_.front());
  waiting_.pop_front();

  std::string answer;
  const absl::StatusOr<Change> change = job.prepare(answer);
  const auto finish = [this, job, change, answer](const absl::StatusOr<Saver::Earlier>& earlier) {
    const absl::StatusOr<std::string> outcome = End(job, change, answer, earlier);
    timekeeper_.Release();
    for (const auto& task : std::exchange(in_between_, {})) task();
    // The next change would hold the clock again, so this may be the saver's only turn.
    saver_.Tick(timekeeper_.Record());
    // Time that has passed in one step is answered for once what it did to the NPCs is saved too.
    const auto reply = [job, outcome] { job.reply(outcome); };
    if (outcome.ok() && change.ok() && change->clock) {
      saver_.SaveOwed(timekeeper_.Record(), reply);
    } else {
      reply();
    }
    BeginNext();
  };
  // Even a request that is wrong now is looked up, since it may be the retry of one that was right.
  saver_.SaveChange(timekeeper_.Record(), {job.request_id, job.request, answer},
                    change.ok() ? &*change : nullptr, finish);
}

absl::StatusOr<std::string> Changes::End(const Job& job, const absl::StatusOr<Change>& change,
                                         const std::string& answer,
                                         const absl::StatusOr<Saver::Earlier>& earlier) {
  if (!earlier.ok()) return NotSaved(earlier.status());
  if (const Saver::Earlier& first = *earlier) {
    if (first->request != job.request) return RequestIdReused();
    return first->reply;
  }
  if (!change.ok()) return change.status();
  Apply(*change);
  return answer;
}

void Changes::Apply(const Change& change) {
  ledger_.Apply(change.edits);
  if (change.apply) change.apply();
  if (change.rereads) saver_.SweepNow();
}

}  // namespace belfry::shard
