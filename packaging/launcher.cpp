// The archive's bin/myriad. It tells the Vulkan loader of the software driver that came with it, and starts the real
// program. It is no script, so that it needs no shell.
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

int main(int /*count*/, char** arguments) try {
  const std::filesystem::path root = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();

  // The loader reads the drivers of all these folders, and Myriad takes a real GPU's before a software one.
  const char* given = std::getenv("XDG_DATA_DIRS");
  const std::string system = given != nullptr && *given != '\0' ? given : "/usr/local/share:/usr/share";
  setenv("XDG_DATA_DIRS", (system + ":" + (root / "share").string()).c_str(), 1);
  // The viewer's libX11 would look for its keyboard tables where it was built.
  setenv("XLOCALEDIR", "/usr/share/X11/locale", 0);

  const std::filesystem::path program = root / "libexec" / "myriad";
  execv(program.c_str(), arguments);
  throw std::system_error{errno, std::generic_category(), "cannot start " + program.string()};
} catch (const std::exception& error) {
  std::fprintf(stderr, "myriad: %s\n", error.what());
  return 1;
}
