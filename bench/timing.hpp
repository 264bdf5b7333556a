#pragma once

#include <functional>
#include <map>
#include <string>

namespace sinew::bench {

using Jobs = std::map<std::string, std::function<void()>>;

/// The median nanoseconds of one call of each job. They run in turns, in short bursts and in random
/// order, so that whatever else the machine does falls on all alike.
std::map<std::string, double> time_jobs(const Jobs& jobs, int repetitions);

}  // namespace sinew::bench
