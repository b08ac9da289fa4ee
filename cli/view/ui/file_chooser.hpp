#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace myriad::viewer {

/// A file dialog. The desktop's own is not used, because it needs services that servers and containers lack.
class FileChooser {
 public:
  struct Request {
    std::string title;
    std::filesystem::path start;  ///< A file in the folder to list. For saving, also the name to offer.
    std::string saves_as{};       ///< For saving: the ending that the name gets, if it lacks it.
    std::function<void(const std::filesystem::path&)> done;
  };

  void open(Request request);
  [[nodiscard]] bool is_open() const { return request_.done != nullptr; }
  void show();

 private:
  struct Entry {
    bool is_file = false;
    std::string name;
    auto operator<=>(const Entry&) const = default;
  };
  void list(const std::filesystem::path& folder);
  void show_entries();
  void accept();

  Request request_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string name_;
  std::string problem_;
  std::filesystem::path replacing_;  // a file that exists, and that the user has been warned about
  std::filesystem::path chosen_;
  bool wants_focus_ = false;
};

}  // namespace myriad::viewer
