#include "base/fiber.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <utility>

namespace belfry::base {
namespace {

constexpr size_t kStackBytes = size_t{8} << 20;  // As a thread has. Only what is used takes memory.

}  // namespace

struct Fiber::State {
  boost::context::fiber caller;
  boost::context::fiber own;
};

Fiber::Fiber(std::function<void()> function) : state_(std::make_unique<State>()) {
  state_->own = {
      std::allocator_arg, boost::context::protected_fixedsize_stack(kStackBytes),
      [&state = *state_, function = std::move(function)](boost::context::fiber&& caller) {
        state.caller = std::move(caller);
        function();
        return std::move(state.caller);
      }};
}

Fiber::~Fiber() = default;

void Fiber::Resume() { state_->own = std::move(state_->own).resume(); }

void Fiber::Suspend() { state_->caller = std::move(state_->caller).resume(); }

}  // namespace belfry::base
