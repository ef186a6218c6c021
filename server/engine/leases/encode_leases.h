#pragma once

#include "belfry/v1/control.pb.h"
#include "belfry/v1/talk.pb.h"
#include "engine/leases/control_leases.h"
#include "engine/leases/talk_locks.h"

// Why a lease ended, in the API's terms.
namespace belfry::engine {

v1::TalkEnd Encode(TalkEnd end);
v1::ControlEnd Encode(ControlEnd end);

}  // namespace belfry::engine
