#include "base/paged_array.h"

#include <gmock/gmock.h>

#include <map>
#include <memory>

#include "support/seeded_random.h"

namespace belfry::base {
namespace {

TEST(PagedArray, HasWhatAMapWouldAndKeepsNothingElse) {
  test::SeededRandom rng(1);
  PagedArray<std::shared_ptr<int>> array;
  std::map<size_t, std::weak_ptr<int>> expected;
  for (int step = 0; step < 5000; ++step) {
    const size_t index = rng.Uniform<size_t>(0, 40) * 13;
    const std::weak_ptr<int> before = expected[index];
    const auto value = rng.OneIn(2) ? std::make_shared<int>(step) : nullptr;
    array.Set(index, value);
    expected[index] = value;
    ASSERT_TRUE(before.expired());
    for (const auto& [at, wanted] : expected) {
      const std::shared_ptr<int>* found = array.Find(at);
      ASSERT_EQ(found == nullptr, wanted.expired());
      ASSERT_TRUE(found == nullptr || *found == wanted.lock());
    }
  }
  EXPECT_EQ(array.Find(1'000'000), nullptr);
}

}  // namespace
}  // namespace belfry::base
