#include "process.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <myriad/error.hpp>
#include <myriad/text.hpp>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <windows.h>
// These need windows.h first.
#include <psapi.h>
#include <shlwapi.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace myriad::cli {
namespace {

constexpr std::array interrupts{SIGINT, SIGTERM};

std::mutex deferrals_mutex;  // guards `deferrals` and `old_handlers`
int deferrals = 0;
std::atomic<int> waiting_signal = 0;
std::array<void (*)(int), interrupts.size()> old_handlers{};

void on_interrupt(int signal) {
  waiting_signal = signal;
  std::signal(signal, SIG_DFL);
}

std::filesystem::path own_file() {
#ifdef _WIN32
  std::wstring name(UNICODE_STRING_MAX_CHARS, 0);
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
#elif defined(__APPLE__)
  std::array<char, 4096> name{};
  std::uint32_t size = name.size();
  _NSGetExecutablePath(name.data(), &size);
  return std::filesystem::canonical(name.data());
#else
  return std::filesystem::canonical("/proc/self/exe");
#endif
}

}  // namespace

void start_viewer([[maybe_unused]] char** words) {
  std::filesystem::path viewer = own_file();
  viewer.replace_filename(std::filesystem::path{"myriad-view"}.replace_extension(viewer.extension()));
  if (!std::filesystem::exists(viewer)) {
    throw Error{ErrorCode::unsupported, "this build has no viewer: " + utf8(viewer) +
                                            " is missing. It is built with the CMake option MYRIAD_APP"};
  }
#ifdef _WIN32
  // The command line goes on as it was quoted, with "view" in the place of the program's name.
  std::wstring line = PathGetArgsW(GetCommandLineW());
  line.erase(0, line.find_first_not_of(L" \t"));
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  PROCESS_INFORMATION process{};
  if (CreateProcessW(viewer.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &process) !=
      0) {
    DWORD status = 1;
    WaitForSingleObject(process.hProcess, INFINITE);
    GetExitCodeProcess(process.hProcess, &status);
    std::exit(static_cast<int>(status));
  }
  const std::error_code error{static_cast<int>(GetLastError()), std::system_category()};
#else
  std::string name = viewer.native();
  words[0] = name.data();
  execv(name.c_str(), words);
  const std::error_code error{errno, std::generic_category()};
#endif
  throw Error{ErrorCode::io, "cannot start " + utf8(viewer) + ": " + error.message()};
}

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
  return _isatty(_fileno(stream)) != 0;
#else
  return isatty(fileno(stream)) != 0;
#endif
}

double peak_memory_mb() {
  constexpr double megabyte = 1 << 20;
#ifdef _WIN32
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return static_cast<double>(counters.PeakWorkingSetSize) / megabyte;
#else
#ifdef __APPLE__
  constexpr double unit = 1;
#else
  constexpr double unit = 1024;
#endif
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * unit / megabyte;
#endif
}

DeferredInterrupt::DeferredInterrupt() {
  const std::scoped_lock lock{deferrals_mutex};
  if (deferrals++ == 0) {
    for (std::size_t i = 0; i < interrupts.size(); ++i) {
      old_handlers[i] = std::signal(interrupts[i], on_interrupt);
      if (old_handlers[i] == SIG_IGN) {  // as a shell does for a job in the background
        std::signal(interrupts[i], SIG_IGN);
      }
    }
  }
}

DeferredInterrupt::~DeferredInterrupt() {
  const std::scoped_lock lock{deferrals_mutex};
  if (--deferrals == 0) {
    for (std::size_t i = 0; i < interrupts.size(); ++i) {
      std::signal(interrupts[i], old_handlers[i]);
    }
    if (requested()) {
      std::fflush(stdout);
      std::raise(waiting_signal);  // so that a shell's loop stops too
    }
  }
}

bool DeferredInterrupt::requested() { return waiting_signal != 0; }

}  // namespace myriad::cli
