#pragma once

#include <chrono>
#include <string>

namespace sinew::app {

/// A bar on standard error. In a log, where it cannot be redrawn, a line for each tenth.
class Progress {
 public:
  /// It shows nothing until `patience` has passed.
  Progress(std::string what, int total, std::chrono::seconds patience = {});
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void step();

 private:
  std::string what_;
  int total_;
  int done_ = 0;
  bool terminal_;
  bool shown_ = false;
  std::chrono::seconds patience_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace sinew::app
