#pragma once

#include <memory>
#include <vector>

#include "gpu/context.hpp"

namespace myriad::gpu {

/// Mapped buffers that uploads are written into. Each goes round: filled, submitted, mapped again.
/// This is six times as fast as the queue's own writes. Read-backs are kept too: a driver can take 2 ms to make one.
class Staging {
 public:
  using Block = std::shared_ptr<MappedBuffer>;

  explicit Staging(Context& context) : context_{context} {}

  /// A mapped block of at least this size.
  [[nodiscard]] Block take(std::uint64_t bytes);
  /// For blocks whose commands have been submitted.
  void recycle(const std::vector<Block>& blocks);
  /// An unmapped buffer of this size to copy into. It is used again once nobody holds it.
  [[nodiscard]] Block take_readback(std::uint64_t bytes);
  /// Call once a frame: it releases blocks that have not been needed for a while.
  void trim();
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Spare {
    Block block;
    std::uint32_t idle_frames = 0;
  };
  Context& context_;
  std::vector<Spare> spare_;
  std::vector<Spare> readbacks_;
  std::uint32_t frames_to_regret_ = 0;  // in which a new large block shows that one was freed too soon
  bool uploads_recur_ = false;
};

}  // namespace myriad::gpu
