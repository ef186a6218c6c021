#include "engine/leases/encode_leases.h"

#include <array>

namespace belfry::engine {

v1::TalkEnd Encode(TalkEnd end) {
  constexpr std::array kEnds = {
      v1::TALK_END_RELEASED,     v1::TALK_END_EXPIRED,   v1::TALK_END_TOO_LONG,
      v1::TALK_END_CLOSING_TIME, v1::TALK_END_BROKEN,    v1::TALK_END_REPLACED,
      v1::TALK_END_RAID,         v1::TALK_END_NPC_TAKEN, v1::TALK_END_NPC_REMOVED};
  return kEnds.at(static_cast<size_t>(end));
}

v1::ControlEnd Encode(ControlEnd end) {
  constexpr std::array kEnds = {v1::CONTROL_END_RELEASED, v1::CONTROL_END_EXPIRED,
                                v1::CONTROL_END_NPC_REMOVED};
  return kEnds.at(static_cast<size_t>(end));
}

}  // namespace belfry::engine
