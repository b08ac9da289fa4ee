#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace myriad::viewer {

/// Differs between one version of a file and the next.
struct FileStamp {
  std::filesystem::path file;
  std::filesystem::file_time_type written;
  std::uintmax_t bytes = 0;

  [[nodiscard]] static FileStamp of(const std::filesystem::path& file);
  bool operator==(const FileStamp&) const = default;
};

/// Looks at some files four times a second, on a thread of its own. That also works on network drives, and when a
/// program saves by renaming.
class FileWatch {
 public:
  /// `wake` is called on that thread, once the files differ from `known` and have stopped changing.
  FileWatch(std::vector<FileStamp> known, std::function<void()> wake);
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch();

  /// Whether they have changed since the last call.
  [[nodiscard]] bool take_change() { return changed_.exchange(false); }

 private:
  void watch(std::vector<FileStamp> known, const std::function<void()>& wake);

  std::mutex mutex_;
  std::condition_variable stopping_;
  bool stopped_ = false;
  std::atomic<bool> changed_ = false;
  std::thread thread_;
};

}  // namespace myriad::viewer
