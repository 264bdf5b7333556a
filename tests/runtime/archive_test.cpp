#include "runtime/archive.hpp"

#include <set>

#include <gtest/gtest.h>

namespace sinew::test {
namespace {

TEST(Checksum, DiffersWhicheverTwoNumbersChangeTheirSigns) {
  std::set<uint64_t> sums;
  size_t pairs = 0;
  for (size_t first = 0; first < 64; ++first) {
    for (size_t second = 0; second < first; ++second, ++pairs) {
      std::vector<double> state(64, 1.5);
      state[first] = state[second] = -1.5;
      sums.insert(detail::Archive::checksum(state));
    }
  }
  EXPECT_EQ(sums.size(), pairs);
}

}  // namespace
}  // namespace sinew::test
