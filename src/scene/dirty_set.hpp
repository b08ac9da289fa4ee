#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace myriad::detail {

inline constexpr std::uint32_t chunk_slots = 256;

/// A set of indices: a bit for each, in chunks that are skipped while empty.
class DirtySet {
 public:
  using Words = std::array<std::uint64_t, chunk_slots / 64>;

  void mark(std::uint32_t index) {
    const std::uint32_t chunk = index / chunk_slots;
    if (chunk >= touched_.size()) [[unlikely]] {
      reserve(index + 1);
    }
    words_[chunk][index % chunk_slots / 64] |= std::uint64_t{1} << (index % 64);
    touched_[chunk] = 1;
    any_ = true;
  }
  /// Marks `bits` of the 64 indices from `word * 64`. Safe from many threads at once, below what was reserved.
  void mark_shared(std::uint32_t word, std::uint64_t bits);
  void unmark(std::uint32_t index) {
    if (index / chunk_slots < touched_.size()) {
      words_[index / chunk_slots][index % chunk_slots / 64] &= ~(std::uint64_t{1} << (index % 64));
    }
  }
  /// Marks all of 0..count.
  void mark_first(std::uint32_t count);
  void reserve(std::uint32_t count);
  void merge(const DirtySet& other);
  /// These two merge the part of `other` that is in `mask`, or that is not. Both cost O(chunks that `other` touches).
  void merge_within(const DirtySet& other, const DirtySet& mask) { merge_masked(other, mask, 0); }
  void merge_except(const DirtySet& other, const DirtySet& mask) { merge_masked(other, mask, ~std::uint64_t{0}); }
  void clear();

  /// False only if the set is empty.
  [[nodiscard]] bool any() const { return any_; }
  [[nodiscard]] bool contains(std::uint32_t index) const {
    return ((words(index / chunk_slots)[index % chunk_slots / 64] >> (index % 64)) & 1U) != 0;
  }
  [[nodiscard]] std::uint32_t chunk_count() const { return static_cast<std::uint32_t>(touched_.size()); }
  [[nodiscard]] bool touches(std::uint32_t chunk) const { return chunk < touched_.size() && touched_[chunk] != 0; }
  [[nodiscard]] Words words(std::uint32_t chunk) const { return chunk < words_.size() ? words_[chunk] : Words{}; }

  /// In rising order.
  template <class Visit>
  void for_each_in(std::uint32_t chunk, const Visit& visit) const {
    std::uint32_t first = chunk * chunk_slots;
    for (std::uint64_t bits : words(chunk)) {
      for (; bits != 0; bits &= bits - 1) {
        visit(first + static_cast<std::uint32_t>(std::countr_zero(bits)));
      }
      first += 64;
    }
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t chunk = next_touched(0); chunk < chunk_count(); chunk = next_touched(chunk + 1)) {
      for_each_in(chunk, visit);
    }
  }

 private:
  /// The first touched chunk from `chunk` on, or `chunk_count`.
  [[nodiscard]] std::uint32_t next_touched(std::uint32_t chunk) const;
  void merge_masked(const DirtySet& other, const DirtySet& mask, std::uint64_t flip);

  std::vector<Words> words_;
  std::vector<std::uint8_t> touched_;
  bool any_ = false;
};

/// One thread's marks in a set that others mark too. Neighbours share one atomic write.
class SharedMarks {
 public:
  explicit SharedMarks(DirtySet& set) : set_{&set} {}
  SharedMarks(const SharedMarks&) = delete;
  SharedMarks& operator=(const SharedMarks&) = delete;
  ~SharedMarks() { flush(); }

  void mark(std::uint32_t index) {
    if (index / 64 != word_) {
      flush();
      word_ = index / 64;
    }
    bits_ |= std::uint64_t{1} << (index % 64);
  }

 private:
  void flush() {
    if (bits_ != 0) {
      set_->mark_shared(word_, bits_);
      bits_ = 0;
    }
  }

  DirtySet* set_;
  std::uint32_t word_ = 0;
  std::uint64_t bits_ = 0;
};

}  // namespace myriad::detail
