// Radiance's .hdr pictures: three mantissas and a shared exponent for each pixel.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/common.hpp>

#include "base/fail.hpp"
#include "formats/images.hpp"
#include "formats/text.hpp"

namespace myriad::formats {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

/// Half of the line that gives the size, such as "-Y 512". Radiance's Y points up.
struct Axis {
  bool vertical = false;
  bool reversed = false;  ///< Against our order, which is from the top left.
  std::uint32_t length = 0;

  [[nodiscard]] std::uint32_t place(std::uint32_t step) const { return reversed ? length - 1 - step : step; }
};

/// With a length of 0 if it is malformed.
Axis take_axis(std::string_view& line) {
  const std::string_view name = take_word(line);
  const std::string_view digits = take_word(line);
  Axis axis{.vertical = name.ends_with('Y'), .reversed = name == "+Y" || name == "-X"};
  const char* end = digits.data() + digits.size();
  const bool is_number = std::from_chars(std::to_address(digits.begin()), end, axis.length).ptr == end;
  return is_number && (axis.reversed || name == "-Y" || name == "+X") ? axis : Axis{};
}

class Reader {
 public:
  /// Reads the header.
  Reader(ByteSpan bytes, const ReadLimits& limits) : rest_{as_text(bytes)} {
    for (std::string_view line = take_line(); line.find_first_not_of(" \t\r") != line.npos; line = take_line()) {
      if (constexpr std::string_view key = "FORMAT="; line.starts_with(key)) {
        line.remove_prefix(key.size());
        const std::string_view format = take_word(line);
        is_xyz_ = format == "32-bit_rle_xyze";
        if (!is_xyz_ && format != "32-bit_rle_rgbe") {
          fail(ErrorCode::unsupported, "the FORMAT is {}; only 32-bit_rle_rgbe and 32-bit_rle_xyze can be read",
               quote(format));
        }
      }
    }
    const std::string_view size_line = take_line();
    std::string_view words = size_line;
    across_ = take_axis(words);
    along_ = take_axis(words);
    if (across_.length == 0 || along_.length == 0 || across_.vertical == along_.vertical) {
      fail(ErrorCode::bad_file, "expected a size such as \"-Y 512 +X 1024\" after the header, not {}",
           quote(size_line));
    }
    check_pixel_count(size(), bytes, sizeof(Rgbe) + sizeof(Vec3), limits);
  }

  HdrImage read() {
    std::vector<Rgbe> stored;  // it grows with the data, so a size that the data does not fill takes no memory
    for (; scanline_ < across_.length; ++scanline_) {
      stored.resize(stored.size() + along_.length);
      read_scanline(std::span{stored}.last(along_.length));
    }
    std::array<float, 256> scales{};
    for (int exponent = 1; exponent < 256; ++exponent) {
      scales[static_cast<std::size_t>(exponent)] = std::ldexp(1.0F, exponent - 128 - 8);
    }
    HdrImage image = HdrImage::filled(size());
    auto pixel = stored.begin();
    for (std::uint32_t line = 0; line < across_.length; ++line) {
      for (std::uint32_t step = 0; step < along_.length; ++step, ++pixel) {
        const auto [first, second, third, exponent] = *pixel;
        const Vec3 value = Vec3{first, second, third} * scales[exponent];
        (across_.vertical ? image.at(along_.place(step), across_.place(line))
                          : image.at(across_.place(line), along_.place(step))) = is_xyz_ ? from_xyz(value) : value;
      }
    }
    return image;
  }

 private:
  static Vec3 from_xyz(DVec3 xyz) {
    const glm::dmat3 srgb_from_xyz{{3.2406, -0.9689, 0.0557}, {-1.5372, 1.8758, -0.2040}, {-0.4986, 0.0415, 1.0570}};
    return glm::clamp(srgb_from_xyz * xyz, 0.0, double{std::numeric_limits<float>::max()});
  }

  [[nodiscard]] Size size() const {
    return across_.vertical ? Size{along_.length, across_.length} : Size{across_.length, along_.length};
  }

  [[noreturn]] void fail_here(const char* fault) const {
    fail(ErrorCode::bad_file, "scanline {} of {} {}", scanline_ + 1, across_.length, fault);
  }

  std::string_view take_line() {
    const std::size_t end = rest_.find('\n');
    if (end == rest_.npos) {
      fail(ErrorCode::bad_file, "the file ends inside its header");
    }
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  std::uint8_t take_byte() {
    if (rest_.empty()) {
      fail_here("is cut short");
    }
    const auto byte = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  Rgbe take_pixel() { return {take_byte(), take_byte(), take_byte(), take_byte()}; }

  void read_scanline(std::span<Rgbe> line) {
    const std::string_view start = rest_;
    const Rgbe first = take_pixel();
    if (line.size() < 8 || line.size() > 0x7fff || first[0] != 2 || first[1] != 2 || first[2] > 0x7f) {
      rest_ = start;
      read_whole_pixels(line);
      return;
    }
    if ((first[2] * 256U) + first[3] != line.size()) {
      fail_here("states another length than the header does");
    }
    for (std::size_t channel = 0; channel < first.size(); ++channel) {
      read_channel(line, channel);
    }
  }

  /// A count above 128 repeats the next byte; any other is followed by so many bytes.
  void read_channel(std::span<Rgbe> line, std::size_t channel) {
    while (!line.empty()) {
      const std::uint8_t code = take_byte();
      const bool repeats = code > 128;
      const std::size_t count = repeats ? code - 128 : code;
      if (count == 0 || count > line.size()) {
        fail_here("has a run that does not fit it");
      }
      const std::uint8_t repeated = repeats ? take_byte() : 0;
      for (Rgbe& pixel : line.first(count)) {
        pixel[channel] = repeats ? repeated : take_byte();
      }
      line = line.subspan(count);
    }
  }

  /// Flat, or with the older runs: 1, 1, 1, n repeats the last pixel, and each such mark in a row is a higher byte of
  /// n.
  void read_whole_pixels(std::span<Rgbe> line) {
    unsigned shift = 0;
    for (std::size_t filled = 0; filled < line.size();) {
      const Rgbe pixel = take_pixel();
      if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
        line[filled++] = pixel;
        shift = 0;
        continue;
      }
      const std::uint64_t count = std::uint64_t{pixel[3]} << shift;
      if (filled == 0 || shift > 24 || count > line.size() - filled) {
        fail_here("has a run that does not fit it");
      }
      std::ranges::fill(line.subspan(filled, count), line[filled - 1]);
      filled += count;
      shift += 8;
    }
  }

  std::string_view rest_;
  bool is_xyz_ = false;
  Axis across_;  // from one scanline to the next
  Axis along_;
  std::uint32_t scanline_ = 0;
};

}  // namespace

HdrImage decode_radiance(ByteSpan bytes, const ReadLimits& limits) { return Reader{bytes, limits}.read(); }

}  // namespace myriad::formats
