#include "base/fail.hpp"
#include "formats/assimp/screening.hpp"

namespace myriad::formats::assimp {
namespace {

constexpr std::size_t stl_header_size = 84;
constexpr std::size_t stl_triangle_size = 50;

std::uint64_t stl_triangles(std::string_view file) {
  return load<std::uint32_t>(&bytes_of(file)[stl_header_size - sizeof(std::uint32_t)]);
}

}  // namespace

bool fits_binary_stl(std::string_view file) {
  return file.size() >= stl_header_size && file.size() == stl_header_size + (stl_triangles(file) * stl_triangle_size);
}

Screened screen_stl(std::string_view file, Reading& reading) {
  // Binary files may start with "solid" too, but their count has a zero byte.
  const std::string_view head = file.substr(0, stl_header_size);

  if (!fits_binary_stl(file) && (is_utf16(file) || head.find('\0') == head.npos)) {
    std::string text{trimmed(plain_text(file))};
    text = text.starts_with("SOLID") ? lower_case(text) : std::move(text);
    if (text.starts_with("solid")) {
      const std::size_t end = text.rfind("endsolid");
      if (end == text.npos || text.find("endfacet", end) != text.npos) {
        fail(ErrorCode::bad_file, "the STL file is cut short: it does not end with \"endsolid\"");
      }
      std::uint64_t triangles = 0;
      for (std::size_t at = text.find("endfacet"); at != text.npos; at = text.find("endfacet", at + 1)) {
        reading.check_vertices(3 * ++triangles);
      }
      return {std::move(text += '\n')};
    }
  }
  if (file.size() < stl_header_size) {
    fail(ErrorCode::bad_file, "the STL file is cut short inside its header");
  }
  const std::uint64_t triangles = stl_triangles(file);
  reading.check_vertices(3 * triangles);
  const std::uint64_t room = (file.size() - stl_header_size) / stl_triangle_size;
  if (triangles > room) {
    fail(ErrorCode::bad_file, "the STL file is cut short: it has {} of its {} triangles", room, triangles);
  }
  return {std::string{file.substr(0, static_cast<std::size_t>(stl_header_size + (triangles * stl_triangle_size)))}};
}

}  // namespace myriad::formats::assimp
