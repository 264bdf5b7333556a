#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// What the program asks of the operating system, beside `interrupt`, `threads` and `video`.
namespace sinew::app {

/// Makes standard output write UTF-8 and plain line ends, and returns the arguments as UTF-8.
std::vector<std::string> start_console(int count, char** arguments);

/// Returns the folder that this program's own file is in.
std::filesystem::path program_folder();

bool errors_go_to_a_terminal();

}  // namespace sinew::app
