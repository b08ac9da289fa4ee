#pragma once

#include <myriad/error.hpp>

#include "formats/file_io.hpp"

// What the page and the worker's `read_file` say to each other.
namespace myriad::browser {

enum class Wanted : std::uint8_t { bytes, model, model_or_document, image, panorama };

struct ReadRequest {
  Wanted wanted{};
  std::string path{};  ///< From the folder of the task's URL. Empty for the file at that URL.
  std::string name{};  ///< For messages.
  ReadLimits limits{};
};

/// A fault, or the one member that was wanted. A document comes as its bytes.
struct Reading {
  std::optional<ErrorCode> fault{};
  std::string message{};
  formats::Bytes bytes{};
  std::optional<ModelData> model{};
  Image image{};
  std::vector<HdrImage> panorama{};
};

/// In the worker. Raises Waiting until the host has all that it takes.
[[nodiscard]] Reading read(const ReadRequest& request);

}  // namespace myriad::browser
