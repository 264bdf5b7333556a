#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sinew/runtime/warnings.hpp"

namespace sinew::test {
namespace {

using Warnings = std::vector<std::string>;

TEST(WarningSummary, LeavesAFewAsTheyAreAndSaysASharedOneOnce) {
  const Warnings few{"a.fbx: texture \"x\" is missing", "a.fbx: texture \"y\" is missing",
                     "no file"};
  EXPECT_EQ(summarize_warnings(few), few);
  EXPECT_EQ(summarize_warnings(
                Warnings{"a.bvh: states no unit", "c.glb: has no clip", "b.bvh: states no unit"}),
            (Warnings{"2 files, such as a.bvh: states no unit", "c.glb: has no clip"}));
}

TEST(WarningSummary, JoinsThoseThatDifferInParticularsAndCountsWhatIsLeft) {
  Warnings many;
  for (int i = 0; i < 20; ++i)
    many.push_back(fmt::format("{}.fbx: \"take {}\" strays {}.5 mm", i / 2, i, i));
  EXPECT_EQ(summarize_warnings(many), Warnings{many[0] + " (and 19 more like it, in 10 files)"});
  for (char c = 'a'; c < 'k'; ++c) many.push_back(std::string("0.fbx: lacks ") + c);
  const Warnings lines = summarize_warnings(many);
  ASSERT_EQ(lines.size(), 8U);
  EXPECT_EQ(lines[6], "0.fbx: lacks f");
  EXPECT_EQ(lines[7], "4 more warnings; \"sinew info --json\" lists each");
}

}  // namespace
}  // namespace sinew::test
