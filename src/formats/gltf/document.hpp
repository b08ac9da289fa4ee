#pragma once

#include <deque>
#include <map>

#include "formats/gltf/accessor.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/gltf/keys.hpp"
#include "formats/gltf/uri.hpp"
#include "formats/warnings.hpp"
#include "formats/work_meter.hpp"

namespace myriad::formats::gltf {

/// Rough nanoseconds, which weigh the steps of a load against each other for its progress.
namespace cost {
inline constexpr std::uint64_t element = 8, node = 600, draco_element = 200, pixel = 4, image_byte = 10;
}  // namespace cost

/// The usual reason for `Document::leave_out`.
inline constexpr std::string_view no_place = "Myriad has no place for it";

/// A glTF file's JSON, and checked access to the bytes that it names. Each buffer, file and accessor is fetched on
/// first use, and once. For one thread.
class Document {
 public:
  /// `bytes` must outlive it. `name` starts each error. Parsing reports the first part of the progress.
  Document(ByteSpan bytes, const std::string& name, Resolver resolve, const ReadOptions& options);

  [[nodiscard]] Json root() const { return json_.root(); }
  [[nodiscard]] Json operator[](std::string_view key) const { return root()[key]; }
  [[nodiscard]] const Chunks& chunks() const { return chunks_; }
  [[nodiscard]] bool uses(std::string_view extension) const;
  [[nodiscard]] const ReadLimits& limits() const { return limits_; }
  [[nodiscard]] JobRunner& jobs() const { return *jobs_; }

  /// Starts the meter, for the rest of the progress. Each accessor adds its cost on first use.
  void plan(std::uint64_t total_cost) { meter_.start(after_parsing_, total_cost); }
  [[nodiscard]] WorkMeter& meter() { return meter_; }

  /// What `index` points at in `bufferViews` or `accessors`.
  [[nodiscard]] ByteSpan view(Json index);
  [[nodiscard]] const Accessor& accessor(Json index);
  [[nodiscard]] const Accessor& accessor(std::size_t number);
  /// Makes one place in the JSON stand for decoded data, whatever number it holds.
  void replace_accessor(Json index, Accessor decoded) { replaced_[index.place().offset] = std::move(decoded); }
  [[nodiscard]] bool is_replaced(Json index) const { return replaced_.contains(index.place().offset); }
  /// For as long as the document lives.
  [[nodiscard]] ByteSpan keep(Bytes bytes) { return kept_.emplace_back(std::move(bytes)); }
  /// The bytes of an object with a `buffer`, a `byteOffset` and a `byteLength`.
  [[nodiscard]] ByteSpan range(Json range);
  /// The encoded bytes of an entry of `images`. Nothing, and a warning, if its file cannot be had.
  [[nodiscard]] std::optional<ByteSpan> image(Json image);
  [[nodiscard]] bool buffer_has_data(std::size_t index) const;

  /// Counts memory that is about to be allocated, and raises an error at `cause` if that passes the limit. A small file
  /// can name the same bytes any number of times, so checking ranges alone does not bound memory.
  void spend(Json cause, std::uint64_t bytes);
  /// The same check, for memory that is soon given back.
  void expect_room(Json cause, std::uint64_t bytes) const;
  void expect_vertices(Json cause, std::uint64_t total) const;
  void add_vertices(Json cause, std::uint64_t count) { expect_vertices(cause, vertices_ += count); }
  void add_nodes(Json cause, std::uint64_t count);

  void warn(Json place, std::string_view message) { warnings_.add(place, message); }
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Notes what draws nothing, and will be missing from a save. Returns how many of this reason and kind there are.
  std::size_t leave_out(Json place, std::string_view reason, std::string_view kind = {});
  [[nodiscard]] std::vector<std::string> left_out() const;

 private:
  [[nodiscard]] ByteSpan buffer(Json index);
  [[nodiscard]] std::optional<ByteSpan> fetch(Json uri, Named kind);
  [[nodiscard]] ByteSpan file(const std::string& path);

  Chunks chunks_;
  JsonFile json_;
  OnProgress after_parsing_;
  WorkMeter meter_;
  std::shared_ptr<JobRunner> jobs_;
  Resolver resolve_;
  ReadLimits limits_;
  std::uint64_t spent_ = 0;
  std::uint64_t vertices_ = 0;
  std::uint64_t nodes_ = 0;
  std::deque<Bytes> kept_;
  std::map<std::string, std::variant<ByteSpan, Error>> files_;
  std::map<std::uint32_t, ByteSpan> decoded_views_;
  std::map<std::uint32_t, Accessor> replaced_;
  std::vector<ByteSpan> buffers_;
  std::vector<std::optional<Accessor>> accessors_;
  Warnings warnings_;
  Warnings left_out_;
};

/// Returns `work(document)`. Running out of memory comes out as an Error too.
template <class Work>
auto with_document(ByteSpan bytes, const std::string& name, const Resolver& resolve, const ReadOptions& options,
                   Work work) {
  return within_memory(name, [&] {
    Document document{bytes, name, resolve, options};
    return work(document);
  });
}

}  // namespace myriad::formats::gltf
