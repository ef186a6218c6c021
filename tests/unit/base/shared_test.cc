#include "base/shared.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "base/name_list.h"

namespace belfry::base {
namespace {

using testing::ElementsAre;

TEST(SharedList, FreesItsItemsWithItsLastCopy) {
  const auto item = std::make_shared<int>(7);
  SharedList<std::shared_ptr<int>> list = {item, item};
  SharedList<std::shared_ptr<int>> copy = list;
  EXPECT_EQ(copy.data(), list.data());
  list = {};
  EXPECT_EQ(item.use_count(), 3);
  copy = {};
  EXPECT_EQ(item.use_count(), 1);
}

TEST(Shared, ComparesValuesAndHoldsNoDefaultOne) {
  const Shared<std::string> bell = std::string("bell");
  EXPECT_EQ(bell, Shared(std::string("bell")));
  EXPECT_NE(bell, Shared<std::string>());
  EXPECT_TRUE(Shared(std::string()).empty());
  EXPECT_EQ(*Shared<std::string>(), "");
}

TEST(NameList, GivesBackItsNames) {
  EXPECT_THAT((NameList{"a", "", "my:long_name_of_an_npc"}),
              ElementsAre("a", "", "my:long_name_of_an_npc"));
  EXPECT_EQ(NameList().size(), 0);
}

}  // namespace
}  // namespace belfry::base
