// The functions of meshoptimizer.h that the level builder calls. The library's npm package does the work, but for the
// remapping, which it does not export.
#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

#include "geometry/browser/script.hpp"

using myriad::browser::Part;

namespace {

using myriad::browser::part_of;

/// Positions with no gaps between them, as the package copies all that it is given.
std::vector<float> packed(const float* values, std::size_t count, std::size_t stride,
                          const std::vector<std::size_t>& columns = {0, 1, 2}) {
  std::vector<float> result;
  result.reserve(count * columns.size());
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    for (const std::size_t column : columns) {
      result.push_back(values[(vertex * (stride / sizeof(float))) + column]);
    }
  }
  return result;
}

Part part_of(const std::vector<float>& values) { return part_of(values.data(), values.size()); }

Part part_of(std::string_view text) { return part_of(text.data(), text.size()); }

/// The first part names a function of web/worker/simplifier.js.
void call(std::initializer_list<Part> parts) { myriad::browser::call_host("simplifier", parts); }

std::size_t receive_indices(unsigned* destination) {
  const std::size_t count = myriad::browser::next_part_size() / sizeof(unsigned);
  myriad::browser::receive_part(destination);
  return count;
}

}  // namespace

// Only what Myriad passes is handled: no index buffer to weld by, no limit to the error, and none reported.
// NOLINTBEGIN(readability-identifier-naming)

std::size_t meshopt_generateVertexRemapMulti(unsigned* destination, const unsigned* /*indices*/,
                                             std::size_t /*index_count*/, std::size_t vertex_count,
                                             const meshopt_Stream* streams, std::size_t stream_count) {
  const std::span all{streams, stream_count};
  const auto value = [](const meshopt_Stream& stream, std::size_t vertex) {
    return std::string_view{static_cast<const char*>(stream.data) + (vertex * stream.stride), stream.size};
  };
  constexpr unsigned vacant = ~0U;
  std::vector<unsigned> firsts(std::bit_ceil(2 * vertex_count), vacant);
  unsigned distinct = 0;
  for (unsigned vertex = 0; vertex < vertex_count; ++vertex) {
    std::size_t slot = 0;
    for (const meshopt_Stream& stream : all) {
      slot = (31 * slot) + std::hash<std::string_view>{}(value(stream, vertex));
    }
    const auto equals = [&](unsigned other) {
      return std::ranges::all_of(all,
                                 [&](const auto& stream) { return value(stream, vertex) == value(stream, other); });
    };
    for (slot &= firsts.size() - 1; firsts[slot] != vacant && !equals(firsts[slot]);) {
      slot = (slot + 1) & (firsts.size() - 1);
    }
    if (firsts[slot] == vacant) {
      firsts[slot] = vertex;
      destination[vertex] = distinct++;
    } else {
      destination[vertex] = destination[firsts[slot]];
    }
  }
  return distinct;
}

std::size_t meshopt_generateVertexRemap(unsigned* destination, const unsigned* indices, std::size_t index_count,
                                        const void* vertices, std::size_t vertex_count, std::size_t vertex_size) {
  const meshopt_Stream stream{vertices, vertex_size, vertex_size};
  return meshopt_generateVertexRemapMulti(destination, indices, index_count, vertex_count, &stream, 1);
}

void meshopt_remapVertexBuffer(void* destination, const void* vertices, std::size_t vertex_count,
                               std::size_t vertex_size, const unsigned* remap) {
  for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
    std::memcpy(static_cast<std::byte*>(destination) + (remap[vertex] * vertex_size),
                static_cast<const std::byte*>(vertices) + (vertex * vertex_size), vertex_size);
  }
}

void meshopt_remapIndexBuffer(unsigned* destination, const unsigned* indices, std::size_t index_count,
                              const unsigned* remap) {
  std::transform(indices, indices + index_count, destination, [&](unsigned index) { return remap[index]; });
}

void meshopt_generatePositionRemap(unsigned* destination, const float* vertex_positions, std::size_t vertex_count,
                                   std::size_t vertex_positions_stride) {
  const std::vector<float> positions = packed(vertex_positions, vertex_count, vertex_positions_stride);
  call({part_of("positionRemap"), part_of(positions)});
  receive_indices(destination);
}

void meshopt_optimizeVertexCache(unsigned* destination, const unsigned* indices, std::size_t index_count,
                                 std::size_t /*vertex_count*/) {
  if (!myriad::browser::in_worker()) {  // shapes ask too, and cannot wait: theirs keep the order that they have
    std::memmove(destination, indices, index_count * sizeof(unsigned));
    return;
  }
  call({part_of("cacheOrder"), part_of(indices, index_count)});
  receive_indices(destination);
}

float meshopt_simplifyScale(const float* vertex_positions, std::size_t vertex_count,
                            std::size_t vertex_positions_stride) {
  const std::vector<float> positions = packed(vertex_positions, vertex_count, vertex_positions_stride);
  call({part_of("simplifyScale"), part_of(positions)});
  return myriad::browser::receive_array<std::vector<float>>().front();
}

std::size_t meshopt_simplifyWithAttributes(unsigned* destination, const unsigned* indices, std::size_t index_count,
                                           const float* vertex_positions, std::size_t vertex_count,
                                           std::size_t vertex_positions_stride, const float* vertex_attributes,
                                           std::size_t vertex_attributes_stride, const float* attribute_weights,
                                           std::size_t attribute_count, const unsigned char* vertex_lock,
                                           std::size_t target_index_count, float /*target_error*/, unsigned options,
                                           float* /*result_error*/) {
  std::vector<std::size_t> columns;
  std::vector<float> weights;
  for (std::size_t column = 0; column < attribute_count; ++column) {
    if (attribute_weights[column] > 0) {
      columns.push_back(column);
      weights.push_back(attribute_weights[column]);
    }
  }
  const std::vector<float> positions = packed(vertex_positions, vertex_count, vertex_positions_stride);
  const std::vector<float> attributes = packed(vertex_attributes, vertex_count, vertex_attributes_stride, columns);
  const std::array<std::uint32_t, 4> settings{target_index_count, options & meshopt_SimplifySparse,
                                              options & meshopt_SimplifyPrune, options & meshopt_SimplifyPermissive};
  call({part_of("simplify"), part_of(indices, index_count), part_of(positions), part_of(attributes), part_of(weights),
        part_of(vertex_lock, vertex_lock != nullptr ? vertex_count : 0), part_of(&settings, 1)});
  return receive_indices(destination);
}

std::size_t meshopt_simplifySloppy(unsigned* destination, const unsigned* indices, std::size_t index_count,
                                   const float* vertex_positions, std::size_t vertex_count,
                                   std::size_t vertex_positions_stride, const unsigned char* /*vertex_lock*/,
                                   std::size_t target_index_count, float /*target_error*/, float* /*result_error*/) {
  const std::vector<float> positions = packed(vertex_positions, vertex_count, vertex_positions_stride);
  call({part_of("simplifySloppy"), part_of(indices, index_count), part_of(positions), part_of(&target_index_count, 1)});
  return receive_indices(destination);
}

// NOLINTEND(readability-identifier-naming)
