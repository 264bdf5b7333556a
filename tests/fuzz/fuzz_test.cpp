#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "formats/files.hpp"
#include "fuzz/targets.hpp"
#include "sinew/result.hpp"

namespace sinew::test {
namespace {

/// Cut short, or with a few bytes changed to what tends to break parsers.
std::string damaged(std::string bytes, std::mt19937& random) {
  if (random() % 4 == 0) return bytes.substr(0, random() % bytes.size());
  constexpr std::string_view awkward("\0\x01\x7F\x80\xFF-09e.,\"{}[]\n", 17);
  for (size_t left = 1 + random() % 3; left > 0; --left) {
    const size_t at = random() % bytes.size();
    bytes[at] =
        random() % 2 == 0 ? awkward[random() % awkward.size()] : static_cast<char>(random());
  }
  return bytes;
}

class Fuzz : public testing::TestWithParam<size_t> {
 protected:
  const FuzzTarget& target = fuzz_targets()[GetParam()];
};

TEST_P(Fuzz, ValidInputIsAcceptedAndDamagedInputIsSurvived) {
  const std::vector<std::string> seeds = target.seeds();
  for (const std::string& seed : seeds) ASSERT_TRUE(target.run(seed)) << seed;
  std::mt19937 random(1);
  int refused = 0;
  for (size_t round = 0; round < 400; ++round) {
    const std::string bytes = damaged(seeds[round % seeds.size()], random);
    ASSERT_NO_THROW(refused += target.run(bytes) ? 0 : 1) << round;
  }
  EXPECT_GT(refused, 40);
}

const FuzzTarget& target_named(std::string_view name) {
  for (const FuzzTarget& target : fuzz_targets()) {
    if (target.name == name) return target;
  }
  throw Error("no fuzz target " + std::string(name));
}

TEST(Findings, WhatOnceBrokeAParserNoLongerDoes) {
  size_t tried = 0;
  for (const auto& folder : list_folder(SINEW_SOURCE "/tests/fuzz/findings")) {
    for (const auto& file : list_folder(folder)) {
      EXPECT_NO_THROW(target_named(folder.filename().string()).run(read_file(file))) << file;
      ++tried;
    }
  }
  EXPECT_GE(tried, 6U);
}

/// All ones is no number and -1; the other is vast as any kind of number.
TEST(Snapshot, WildNumbersAnywhereAreRefusedOrSurvived) {
  const FuzzTarget& target = target_named("snapshot");
  for (const std::string& seed : target.seeds()) {
    int refused = 0;
    for (size_t at = 32; at + 8 <= seed.size(); at += 8) {
      for (const char byte : {'\xFF', '\x7F'})
        refused += target.run(std::string(seed).replace(at, 8, 8, byte)) ? 0 : 1;
    }
    EXPECT_GT(refused, 10);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Fuzz, testing::Range<size_t>(0, fuzz_targets().size()),
                         [](const auto& each) { return fuzz_targets()[each.param].name; });

}  // namespace
}  // namespace sinew::test
