#include "render/save_output.hpp"

#include <fmt/format.h>

#include <cmath>
#include <myriad/image_files.hpp>
#include <myriad/saving.hpp>
#include <myriad/text.hpp>

#include "json.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

using Format = Output::Format;

constexpr std::uint32_t most_short = 65535;

/// -1..1 becomes 0..255. The background is clear.
Image encode_normals(const ImageOf<Vec3>& normals) {
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(std::clamp((value * 127.5F) + 128, 0.F, 255.F));
  };
  Image image = Image::filled({normals.width, normals.height});
  std::ranges::transform(normals.pixels, image.pixels.begin(), [&](Vec3 normal) {
    return normal == Vec3{0} ? Rgba8{} : Rgba8{byte(normal.x), byte(normal.y), byte(normal.z), 255};
  });
  return image;
}

template <class Pixel, class Convert>
ImageOf<std::uint16_t> to_shorts(const ImageOf<Pixel>& image, const Convert& convert) {
  auto shorts = ImageOf<std::uint16_t>::filled({image.width, image.height});
  std::ranges::transform(image.pixels, shorts.pixels.begin(),
                         [&](Pixel value) { return static_cast<std::uint16_t>(convert(value)); });
  return shorts;
}

template <class Pixel>
void save_array(const ImageOf<Pixel>& image, const Output& output) {
  output.format == Format::exr ? save_exr(image, output.file) : save_npy(image, output.file);
}

void save_colors(const Image& image, const Output& output) {
  if (output.format == Format::npy) {
    return save_npy(image, output.file);
  }
  output.format == Format::jpeg ? save_jpeg(image, output.file) : save_png(image, output.file);
}

void save_numbers(const ImageOf<std::uint32_t>& image, const Output& output) {
  if (output.format != Format::png16) {
    return output.format == Format::png ? save_png(image, output.file) : save_array(image, output);
  }
  if (const std::uint32_t most = std::ranges::max(image.pixels); most > most_short) {
    throw Error{ErrorCode::limit, fmt::format("{}: {} does not fit a 16-bit PNG; leave out --png16, or write .npy",
                                              utf8(output.file), most)};
  }
  save_png(to_shorts(image, std::identity{}), output.file);
}

void save_depth(const ImageOf<float>& depth, const Output& output) {
  if (output.format != Format::png16) {
    return output.format == Format::pfm ? save_pfm(depth, output.file) : save_array(depth, output);
  }
  // As a sensor does, it gives no reading past its range.
  const auto millimetres = [](float metres) {
    return metres < (most_short + 0.5) / 1000 ? std::lround(1000.0 * std::max(metres, 0.F)) : 0;
  };
  save_png(to_shorts(depth, millimetres), output.file);
}

void save_objects(const std::vector<SeenObject>& objects, const NodeNotes& notes, const std::filesystem::path& file) {
  std::string text = "[";
  for (const auto& [id, pixels, box] : objects) {
    const Json object{{"id", id},
                      {"name", notes.at(id).name},
                      {"label", notes.at(id).label},
                      {"pixels", pixels},
                      {"box", {box.x, box.y, box.width, box.height}}};
    text += (text.size() > 1 ? ",\n" : "\n") + to_line(object);
  }
  text += "\n]\n";
  save_bytes(std::as_bytes(std::span{text}), file);
}

}  // namespace

NodeNotes notes_of(const Scene& scene) {
  NodeNotes notes;
  for (const Node node : scene.nodes()) {
    notes.resize(node.id());
    notes.push_back({node.name(), node.label()});
  }
  return notes;
}

void save(const Capture& capture, const Output& output, const NodeNotes* notes) {
  if (!output.channel) {
    return save_trace({&capture.stats.value(), 1}, output.file);
  }
  switch (*output.channel) {
    case OutputChannel::color:
      return output.is_linear_color() ? save_array(capture.linear_color, output) : save_colors(capture.color, output);
    case OutputChannel::id:
      return save_numbers(capture.ids, output);
    case OutputChannel::label:
      return save_numbers(capture.labels, output);
    case OutputChannel::depth:
      return save_depth(capture.depth, output);
    case OutputChannel::normal:
      return output.format == Format::png ? save_png(encode_normals(capture.normals), output.file)
                                          : save_array(capture.normals, output);
    case OutputChannel::base_color:
      return save_colors(capture.base_color, output);
    case OutputChannel::position:
      return save_array(capture.positions, output);
    case OutputChannel::flow:
      return save_array(capture.flow, output);
    case OutputChannel::objects:
      return save_objects(capture.objects, *notes, output.file);
  }
}

}  // namespace myriad::cli
