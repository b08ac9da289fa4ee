#pragma once

#include <myriad/error.hpp>
#include <myriad/files.hpp>

namespace myriad::formats {

/// A path that a model may not reach. Unlike a missing texture, it fails the load.
class OutOfReach : public Error {
 public:
  using Error::Error;
};

/// Reads the files that `model` names, as far as `ReadOptions::root` lets it reach.
[[nodiscard]] Resolver folder_resolver(const std::filesystem::path& model, const ReadOptions& options);

}  // namespace myriad::formats
