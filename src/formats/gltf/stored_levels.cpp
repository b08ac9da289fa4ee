#include "formats/gltf/stored_levels.hpp"

#include <zlib.h>

#include <nlohmann/json.hpp>

#include "formats/gltf/primitive.hpp"

namespace myriad::formats::gltf {
namespace {

constexpr std::uint64_t version = 1;

/// Other tools may keep an extension that they do not know while they edit the mesh under it.
std::uint32_t checksum_of(const MeshData& mesh) {
  uLong sum = 0;
  const auto add = [&](const auto& values) {
    if (const ByteSpan bytes = std::as_bytes(std::span{values}); !bytes.empty()) {  // zlib restarts at a null pointer
      sum = crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    }
  };
  add(mesh.indices);
  add(mesh.positions);
  add(mesh.skin0);
  add(mesh.skin1);
  for (const MorphTarget& target : mesh.morph_targets) {
    add(target.positions);
  }
  return static_cast<std::uint32_t>(sum);
}

/// Takes each level's indices from the front of `rest`.
std::vector<DetailLevel> read_chain(Json chain, std::size_t most, std::span<const std::uint32_t>& rest) {
  if (chain.size() > most) {
    chain.fail("has {} levels; the most is {}", chain.size(), most);
  }
  std::vector<DetailLevel> levels;
  for (const Json level : chain.items()) {
    const std::size_t count = level["count"].integer(0, rest.size());
    if (count % 3 != 0) {
      level["count"].fail("{} indices do not make whole triangles", count);
    }
    const auto error = static_cast<float>(level["error"].number());
    if (const float least = levels.empty() ? 0 : levels.back().error; error < least) {
      level["error"].fail("must be at least {}, as errors never fall", least);
    }
    const auto own = rest.first(count);
    levels.push_back(
        {{own.begin(), own.end()}, error, level["swell"] ? static_cast<float>(level["swell"].number()) : 0});
    rest = rest.subspan(count);
  }
  return levels;
}

MeshPiece read_piece(Json chain, std::span<const std::uint32_t>& rest, const MeshData& mesh) {
  MeshPiece piece{.levels = read_chain(chain, max_levels, rest)};
  if (piece.levels.empty() || piece.levels[0].indices.empty() || piece.levels[0].error != 0) {
    chain.fail("a piece must start with a level that has triangles and no error");
  }
  for (const std::uint32_t index : piece.levels[0].indices) {
    piece.bounds.include(DVec3{mesh.positions[index]});
  }
  return piece;
}

nlohmann::json write_chain(std::span<const DetailLevel> levels, Indices& all) {
  nlohmann::json chain = nlohmann::json::array();
  for (const DetailLevel& level : levels) {
    chain.push_back({{"count", level.indices.size()}, {"error", level.error}});
    if (level.swell != 0) {
      chain.back()["swell"] = level.swell;
    }
    all.insert(all.end(), level.indices.begin(), level.indices.end());
  }
  return chain;
}

}  // namespace

bool has_newer_levels(Json primitive) {
  const Json stored = primitive.extension(levels_extension);
  return stored && stored["version"].integer(1) > version;
}

std::optional<MeshLevels> read_stored_levels(Document& document, Json primitive, const MeshData& mesh) {
  const Json stored = primitive.extension(levels_extension);
  if (!stored) {
    return {};
  }
  if (has_newer_levels(primitive)) {
    document.warn(stored, "skipped, as a later version of Myriad wrote it; levels are made afresh");
    return {};
  }
  if (mesh.topology != Topology::triangles || stored["checksum"].integer() != checksum_of(mesh)) {
    document.warn(stored, "skipped, as the mesh has changed since it was cooked; levels are made afresh");
    return {};
  }
  const Indices all = stored["indices"] ? read_indices(document, stored["indices"], mesh.positions.size()) : Indices{};
  std::span<const std::uint32_t> rest = all;
  MeshLevels levels{.coarser = read_chain(stored["coarser"], max_levels - 1, rest)};
  for (const Json piece : stored["pieces"].items()) {
    levels.pieces.push_back(read_piece(piece, rest, mesh));
  }
  if (!rest.empty()) {
    stored["indices"].fail("has {} more elements than the levels take", rest.size());
  }
  return levels;
}

nlohmann::json store_levels(const MeshData& mesh, const MeshLevels& levels,
                            const std::function<std::size_t(std::span<const std::uint32_t>)>& add_indices) {
  nlohmann::json stored{{"version", version}, {"checksum", checksum_of(mesh)}};
  Indices all;
  if (!levels.coarser.empty()) {
    stored["coarser"] = write_chain(levels.coarser, all);
  }
  for (const MeshPiece& piece : levels.pieces) {
    stored["pieces"].push_back(write_chain(piece.levels, all));
  }
  if (!all.empty()) {
    stored["indices"] = add_indices(all);
  }
  return stored;
}

}  // namespace myriad::formats::gltf
