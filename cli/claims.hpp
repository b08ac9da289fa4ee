#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <unordered_map>

// The one check that keeps outputs from replacing inputs, or each other.
namespace myriad::cli {

/// Who reads and who writes which file, under whatever name or link. Give it what is read before what is written.
class Claims {
 public:
  /// An owner is a line of a batch, or one of these.
  static constexpr std::size_t command = 0;
  static constexpr std::size_t batch_state = SIZE_MAX;

  /// An empty path names no file.
  void read(const std::filesystem::path& file, std::size_t owner = command);
  /// Raises a UsageError if anyone reads the file, or it has a writer. Only a line may claim its own output again.
  void write(const std::filesystem::path& file, std::size_t owner = command);

 private:
  [[nodiscard]] std::filesystem::path real_file(const std::filesystem::path& file);

  // The owners, by a hash of the real path.
  std::unordered_map<std::size_t, std::size_t> readers_;
  std::unordered_map<std::size_t, std::size_t> writers_;
  /// By device and inode, which finds hard links, second mounts and another letter case. Not for outputs, as the
  /// inode of one that is replaced passes to another file.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> readers_by_inode_;
  std::map<std::filesystem::path, std::filesystem::path> real_folders_;
};

/// For one job: raises a UsageError if an output is an input, or another output. Empty paths name no file.
void check_overwrites(std::span<const std::filesystem::path> outputs, std::span<const std::filesystem::path> inputs);

/// Whether saving to `output` updates `input`, in a file of its own kind.
[[nodiscard]] bool is_in_place(const std::filesystem::path& output, const std::filesystem::path& input);

/// Whether a file exists there, which writing would replace.
[[nodiscard]] bool holds_data(const std::filesystem::path& file);

}  // namespace myriad::cli
