#include "engine/clock/local_authority.h"

namespace belfry::engine {

// Watchers are told at once, since until they hear of it their clocks run on as before.
void LocalAuthority::SetClock(const v1::SetClockRequest& request,
                              codec::Reply<v1::SetClockResponse> reply) {
  parts().commands.Submit(request, BeforeSuccess(parts().flush, std::move(reply)),
                          std::bind_front(&LocalAuthority::Prepare, this));
}

void LocalAuthority::SetFlags(const v1::SetFlagsRequest& request,
                              codec::Reply<v1::SetFlagsResponse> reply) {
  parts().commands.Submit(request, BeforeSuccess(parts().refresh_scenes, std::move(reply)),
                          [this](const auto& queued, auto& response) {
                            return parts().director.Prepare(queued, response);
                          });
}

ClockReading LocalAuthority::ReadAt(WallTime /*time*/) const {
  return parts().shard_clock.Present();
}

// The clock must not move during a commit.
bool LocalAuthority::DeferReport() {
  if (!parts().shard_clock.held()) return false;
  if (!deferred()) parts().local.BetweenCommits([this] { RetryReport(); });
  return true;
}

void LocalAuthority::Step(const Report& /*report*/, const ClockReading& after) {
  parts().local.ApplyUnsaved([this, after] { return parts().shard_clock.ChangeTo(after); });
}

void LocalAuthority::CorrectDrift(const Report& report, const ClockReading& present) {
  parts().shard_clock.Steer(Following(present, report.clock), report.clock.time);
}

absl::StatusOr<Change> LocalAuthority::Prepare(const v1::SetClockRequest& request,
                                               v1::SetClockResponse& response) {
  const ClockReading before = parts().shard_clock.Present();
  const absl::StatusOr<ClockReading> after =
      AfterSetting(before, parts().simulation.world(), request, response);
  if (!after.ok()) return after.status();
  Change change = parts().shard_clock.ChangeTo(*after);
  change.before = [this, setting = *after, before] {
    LogSetting(setting, setting.generation != before.generation);
    if (setting.time != before.time) NoteSet();
  };
  return change;
}

}  // namespace belfry::engine
