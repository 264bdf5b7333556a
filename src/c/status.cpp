#include <array>
#include <sstream>

#include "c/boundary.hpp"
#include "sinew/runtime/version.hpp"
#include "sinew/runtime/warnings.hpp"

namespace {

/// Of a fixed size, so that a lack of memory can be reported too.
thread_local std::array<char, 4096> last_error{};

SinewStatus fail(SinewStatus status, std::string_view message) {
  last_error[message.copy(last_error.data(), last_error.size() - 1)] = 0;
  return status;
}

}  // namespace

SinewStatus sinew::c::caught() noexcept try { throw; } catch (const Error& error) {
  return fail(SINEW_BAD_INPUT, error.what());
} catch (const std::invalid_argument& error) {
  return fail(SINEW_BAD_ARGUMENT, error.what());
} catch (const CallbackFailed&) {
  return fail(SINEW_CALLBACK_FAILED, "a callback failed");
} catch (const std::out_of_range&) {
  return fail(SINEW_BAD_ARGUMENT, "an index is out of range");
} catch (const std::bad_alloc&) {
  return fail(SINEW_NO_MEMORY, "there is not enough memory");
} catch (const std::exception& error) {
  return fail(SINEW_FAILED, error.what());
} catch (...) {
  return fail(SINEW_FAILED, "an unknown fault");
}

const char* sinew_last_error() { return last_error.data(); }

const char* sinew_summarize_warnings(const char* warnings) {
  thread_local std::string summary;
  const SinewStatus status = sinew::c::guard([&] {
    std::vector<std::string> lines;
    std::istringstream stream(warnings != nullptr ? warnings : "");
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    summary.clear();
    for (const std::string& line : sinew::summarize_warnings(lines)) summary += line + '\n';
  });
  return status == SINEW_OK ? summary.c_str() : nullptr;
}

const char* sinew_version() { return sinew::version().data(); }
