#pragma once

#include <cstddef>
#include <filesystem>
#include <myriad/jobs.hpp>
#include <myriad/model.hpp>
#include <string>
#include <vector>

// Writing models. Any thread may call these.
namespace myriad {

struct WriteOptions {
  std::shared_ptr<JobRunner> jobs{};  ///< Encodes the textures. With none, `default_jobs`.
};

/// A .glb that other programs open, and from which `read_model` gives the same data at the same indices, also entries
/// that nothing uses. Only `warnings` and `left_out` are not written. Equal data gives equal bytes.
/// Raises an error for what `Scene::add_model` would refuse, and for a material with a `shader`, which no file holds.
[[nodiscard]] std::vector<std::byte> write_glb(const ModelData& model, const WriteOptions& options = {});

/// The same into a file, whose name ends in .glb. It appears whole, or the old one stays.
/// Returns the model's `left_out`: a warning for all that its own file held and this one lacks. Also one for each
/// texture of compressed blocks, which only Myriad reads back.
std::vector<std::string> save_model(const ModelData& model, const std::filesystem::path& file,
                                    const WriteOptions& options = {});

}  // namespace myriad
