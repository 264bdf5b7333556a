#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "support/folder.hpp"

namespace sinew::test {

/// Runs the built program from a shell, as a user would, in a folder of its own.
class Program : public testing::Test {
 protected:
  struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
  };

  /// In `line`, `sinew` is the program.
  Outcome shell(const std::string& line) const;
  /// What `line` prints. It must succeed.
  std::string output(const std::string& line) const;
  nlohmann::json json(const std::string& line) const { return nlohmann::json::parse(output(line)); }
  /// The one line of standard error. `line` must end with this status, and print nothing else.
  std::string complaint(int status, const std::string& line) const;

  Folder folder;
};

}  // namespace sinew::test
