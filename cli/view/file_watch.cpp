#include "view/file_watch.hpp"

namespace myriad::viewer {

FileStamp FileStamp::of(const std::filesystem::path& file) {
  std::error_code missing;  // which gives values that no file has
  return {file, std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

FileWatch::FileWatch(std::vector<FileStamp> known, std::function<void()> wake)
    : thread_{&FileWatch::watch, this, std::move(known), std::move(wake)} {}

FileWatch::~FileWatch() {
  {
    const std::scoped_lock lock{mutex_};
    stopped_ = true;
  }
  stopping_.notify_one();
  thread_.join();
}

void FileWatch::watch(std::vector<FileStamp> known, const std::function<void()>& wake) {
  std::vector<FileStamp> seen = known;
  std::unique_lock lock{mutex_};
  while (!stopping_.wait_for(lock, std::chrono::milliseconds{250}, [this] { return stopped_; })) {
    bool steady = true;
    for (FileStamp& stamp : seen) {
      FileStamp now = FileStamp::of(stamp.file);
      steady = steady && now == stamp;
      stamp = std::move(now);
    }
    if (steady && seen != known) {
      known = seen;
      changed_ = true;
      wake();
    }
  }
}

}  // namespace myriad::viewer
