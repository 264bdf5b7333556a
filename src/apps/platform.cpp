#include "apps/platform.hpp"

#include <cstdio>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "runtime/utf8.hpp"

namespace sinew::app {

#ifdef _WIN32

std::vector<std::string> start_console(int count, char** /*arguments*/) {
  SetConsoleOutputCP(CP_UTF8);
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // Those that main gets are in the ANSI code page, which lacks most letters.
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int a = 0; a < count; ++a) words.push_back(utf8(wide[a]));
  LocalFree(wide);
  return words;
}

std::filesystem::path program_folder() {
  std::wstring file(32768, 0);
  file.resize(GetModuleFileNameW(nullptr, file.data(), static_cast<DWORD>(file.size())));
  return std::filesystem::path(file).parent_path();
}

bool errors_go_to_a_terminal() { return _isatty(_fileno(stderr)) != 0; }

#else

std::vector<std::string> start_console(int count, char** arguments) {
  return {arguments, arguments + count};
}

std::filesystem::path program_folder() {
  std::string file = "/proc/self/exe";
#ifdef __APPLE__
  uint32_t size = 4096;
  file.assign(size, '\0');
  _NSGetExecutablePath(file.data(), &size);
#endif
  std::error_code fault;
  return std::filesystem::canonical(file.c_str(), fault).parent_path();
}

bool errors_go_to_a_terminal() { return isatty(STDERR_FILENO) != 0; }

#endif

}  // namespace sinew::app
