#include "apps/program.hpp"

#include <cstdlib>

#include <fmt/format.h>
#include <sys/wait.h>

namespace sinew::test {

Program::Outcome Program::shell(const std::string& line) const {
  const Folder logs;
  const std::string script = fmt::format(
      "cd '{0}' && PATH='{1}':$PATH && unset DISPLAY WAYLAND_DISPLAY && ({2}) >'{3}/out' "
      "2>'{3}/err'",
      folder.path().string(), std::filesystem::path(SINEW_PROGRAM).parent_path().string(), line,
      logs.path().string());
  const int status = std::system(script.c_str());  // NOLINT(cert-env33-c): a shell is the point
  return {WEXITSTATUS(status), logs.read("out"), logs.read("err")};
}

std::string Program::output(const std::string& line) const {
  const Outcome outcome = shell(line);
  EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
  return outcome.out;
}

std::string Program::complaint(int status, const std::string& line) const {
  Outcome outcome = shell(line);
  // On a slow machine, lines of progress come first.
  constexpr std::string_view progress = " s left\n";
  if (const size_t last = outcome.err.rfind(progress); last != std::string::npos)
    outcome.err.erase(0, last + progress.size());
  EXPECT_EQ(outcome.status, status) << line;
  EXPECT_EQ(outcome.out, "") << line;
  EXPECT_EQ(outcome.err.find('\n'), outcome.err.size() - 1) << line << '\n' << outcome.err;
  return outcome.err;
}

}  // namespace sinew::test
