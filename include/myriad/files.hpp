#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <myriad/image.hpp>
#include <myriad/jobs.hpp>
#include <myriad/model.hpp>
#include <myriad/surroundings.hpp>
#include <span>

// Reading and writing files. Any thread may call these. A saved file appears whole, or the old one stays.
namespace myriad {

/// Gives the bytes of a file that a model names, by its relative path with escapes decoded; of an absolute path it gets
/// the last name. It throws if it cannot, which for a texture is a warning. It is called on the reading thread, once
/// for each path. The path comes from the file, and may hold "..".
using Resolver = std::function<std::vector<std::byte>(const std::string& path)>;

/// What a file may ask for. Each is checked before the memory is taken; past one, reading raises ErrorCode::limit.
struct ReadLimits {
  std::uint64_t bytes = std::uint64_t{8} << 30U;     ///< That its files, parsed JSON, vertices and pixels come to.
  std::uint64_t pixels = std::uint64_t{1} << 28U;    ///< Of one image.
  std::uint64_t vertices = std::uint64_t{1} << 28U;  ///< Of all its meshes.
  std::uint64_t nodes = std::uint64_t{1} << 24U;     ///< With prefabs and copies expanded.
  std::uint32_t nesting = 1024;                      ///< Of JSON values in each other.
};

/// Gets the part of a long job that is done, rising from 0 to 1, on the thread that started the job. Return false to
/// stop it with ErrorCode::cancelled.
using OnProgress = std::function<bool(double done)>;

struct ReadOptions {
  std::shared_ptr<JobRunner> jobs{};  ///< Decodes images and builds levels. With none, `default_jobs`.
  /// The folder tree that a model may name files in, once links are resolved. With none, the model's own, and images
  /// in a folder beside that one called textures, maps or images.
  std::filesystem::path root{};
  ReadLimits limits{};
  OnProgress on_progress{};
  /// Told of each file that the model names, before it is read from disk. For watching them for changes.
  std::function<void(const std::filesystem::path&)> on_file{};
  std::string name{};  ///< Of the file that bytes in memory came from: for messages, and for its extension.
};

/// Reads glTF or GLB, and in a build with Assimp also OBJ, STL, PLY, FBX, COLLADA and 3MF.
[[nodiscard]] ModelData read_model(const std::filesystem::path& file, const ReadOptions& options = {});
/// The same from memory. It reaches nothing but what `resolve` gives.
[[nodiscard]] ModelData read_model(std::span<const std::byte> bytes, const Resolver& resolve = {},
                                   const ReadOptions& options = {});

struct CookReport {
  std::size_t meshes = 0;              ///< Distinct triangle meshes whose detail levels were worked out.
  std::size_t meshes_with_levels = 0;  ///< Those of them that are worth levels.
  std::uint64_t bytes = 0;             ///< Of the output.
  std::vector<std::string> warnings{};
};

/// Saves a .gltf or .glb as one .glb, with triangles and vertices in the order that draws fastest, and with detail
/// levels that `read_model` loads. All else in the file stays, and so do compressed data and what was cooked before.
/// `output` may be `input`.
CookReport cook_model(const std::filesystem::path& input, const std::filesystem::path& output,
                      const ReadOptions& options = {});

/// Reads a PNG, JPEG or WebP, as 8 bits a channel. Gamma, colour profiles and orientation are ignored, as glTF says.
[[nodiscard]] Image read_image(const std::filesystem::path& file, const ReadLimits& limits = {});
[[nodiscard]] Image read_image(std::span<const std::byte> bytes, const ReadLimits& limits = {});

/// Reads a Radiance .hdr, or a PNG, JPEG or WebP as sRGB. Its shape gives its layout: 2:1 is equirectangular, 6:1 and
/// 1:6 are strips of cube faces, and 4:3 and 3:4 are crosses of them.
[[nodiscard]] Panorama read_panorama(const std::filesystem::path& file, const ReadLimits& limits = {});
[[nodiscard]] Panorama read_panorama(std::span<const std::byte> bytes, const ReadLimits& limits = {});

void save_png(const Image& image, const std::filesystem::path& file);
/// Ids or labels without loss: red is the lowest byte, and alpha the highest.
void save_png(const ImageOf<std::uint32_t>& image, const std::filesystem::path& file);
/// One float for each pixel, as a Portable Float Map.
void save_pfm(const ImageOf<float>& image, const std::filesystem::path& file);

}  // namespace myriad
