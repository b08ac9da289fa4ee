#pragma once

#include <myriad/error.hpp>
#include <myriad/files.hpp>
#include <string_view>

namespace myriad::formats {

/// A file that exists, but that a model may not reach. Unlike a missing texture, it fails the load.
class OutOfReach : public Error {
 public:
  using Error::Error;
};

/// Whether an error about a file that a model names must fail the whole load, even if the model could do without it.
[[nodiscard]] inline bool is_fatal(const Error& error) {
  return error.code() == ErrorCode::limit || error.code() == ErrorCode::cancelled ||
         dynamic_cast<const OutOfReach*>(&error) != nullptr;
}

/// Whether it is absolute on some system, or an address, and so means nothing on another machine.
[[nodiscard]] bool is_authors_path(std::string_view path);

/// Reads the files that `model` names, as far as `ReadOptions::root` lets it reach. A file that is not at its path is
/// looked for in another letter case, then by the last parts of its path beside the model and in the usual folders.
[[nodiscard]] Resolver folder_resolver(const std::filesystem::path& model, const ReadOptions& options);

}  // namespace myriad::formats
