#pragma once

#include <map>
#include <unordered_map>

#include "formats/assimp/reading.hpp"
#include "formats/text.hpp"

// Assimp believes a file's counts, follows its links without end, and reads past the end of one that is cut short. So
// each file is screened first: checked against its own size and the limits, and put in the form that Assimp reads
// right.
namespace myriad::formats::assimp {

/// All that Assimp gets to see.
struct Screened {
  std::string model{};
  std::string materials{};  ///< Of an OBJ, which names them as `materials_file`.
  DMat4 turn{1};            ///< For axes that `ModelData::up` cannot say.
};
inline constexpr std::string_view materials_file = "materials.mtl";

[[nodiscard]] Screened screen_obj(std::string_view file, Reading& reading);
[[nodiscard]] Screened screen_stl(std::string_view file, Reading& reading);
[[nodiscard]] Screened screen_ply(std::string_view file, Reading& reading);
[[nodiscard]] Screened screen_fbx(std::string_view file, Reading& reading);
[[nodiscard]] Screened screen_collada(std::string_view file, Reading& reading);
[[nodiscard]] Screened screen_3mf(std::string_view file, Reading& reading);

inline constexpr std::string_view binary_fbx_magic = "Kaydara FBX Binary";

/// Whether its length is just that of the triangles that a binary STL's header counts.
[[nodiscard]] bool fits_binary_stl(std::string_view file);

/// In UTF-8 with no byte-order mark, and with each line ended by a line feed alone.
[[nodiscard]] std::string plain_text(std::string_view file);

/// Takes the first line off `text`.
[[nodiscard]] std::string_view take_line(std::string_view& text);

/// The whole number that `text` starts with, or the largest if it is too long; 0 if there is none.
[[nodiscard]] std::uint64_t leading_number(std::string_view text);

/// Which objects hold which, in a file where one can be placed any number of times.
class Placements {
 public:
  /// An empty `holder` is the scene.
  void add(std::string_view holder, std::string_view held);
  /// Refuses an object that holds itself, and a tree too deep or too large once each placing is a node.
  void check(Reading& reading);

 private:
  struct Object {
    std::string name{};
    std::vector<std::size_t> held{};
    std::uint64_t nodes = 0;  // 0 until it has been counted
    std::uint64_t height = 0;
    bool open = false;
  };
  std::size_t number_of(std::string_view name);
  void count(Object& object, std::uint64_t depth, const Reading& reading);

  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<Object> objects_;
};

/// The files of a zip archive, by their names.
using Archive = std::map<std::string, std::string>;
/// Unpacks those whose names end in one of the lower-case `extensions`.
[[nodiscard]] Archive unzip(std::string_view file, std::initializer_list<std::string_view> extensions,
                            Reading& reading);
/// Without compression.
[[nodiscard]] std::string zip(const Archive& archive);

}  // namespace myriad::formats::assimp
