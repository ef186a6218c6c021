#pragma once

#include <grpcpp/support/status.h>

#include "belfry/result.h"
#include "belfry/talk.h"
#include "belfry/types.h"
#include "belfry/v1/talk.pb.h"
#include "belfry/v1/watch.pb.h"

// Between the API's messages and the SDK's types.
namespace belfry {

inline GameTime TimeFromWire(int64_t ms) { return GameTime(GameDuration(ms)); }
inline int64_t ToWire(GameTime time) { return time.time_since_epoch().count(); }

Point FromWire(const v1::Point& point);
Clock FromWire(const v1::Clock& clock);
Npc FromWire(const v1::Npc& npc);
TalkEnd FromWire(v1::TalkEnd end);
Error FromWire(const grpc::Status& status, const std::string& address);

// Replaces all that changes about `npc`.
void Update(Npc& npc, const v1::Activity& activity);

v1::Point ToWire(const Point& point);
v1::Area ToWire(const Area& area);

}  // namespace belfry
