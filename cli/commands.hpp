#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <myriad/device.hpp>
#include <myriad/files.hpp>
#include <myriad/surroundings.hpp>
#include <myriad/view.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

// Each command is a struct of its arguments and a function. The tables of options.cpp fill the structs.
namespace myriad::cli {

/// Arguments that make no sense. The program exits with 2, where any other exception gives 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A model file or a scene document, for every command that reads one.
struct ModelArguments {
  std::filesystem::path file{};
  std::filesystem::path root{};
  ReadLimits limits{};
  bool placeholders = false;
  std::optional<std::string> scene{};    ///< An index or a name.
  std::optional<std::string> variant{};  ///< Likewise.
  std::optional<std::string> animation{};
  std::optional<double> seconds{};  ///< Into the animation, or on a document's clock.
};

enum class SkyKind : std::uint8_t { gradient, environment };

struct SurroundingsArguments {
  std::filesystem::path environment{};  ///< Or "studio", or "none".
  std::optional<float> environment_intensity{};
  std::optional<float> environment_degrees{};
  std::optional<SkyKind> sky{};
  std::optional<float> sky_blur{};
  std::optional<Fog> fog{};
};

/// For every command that draws.
struct DrawArguments {
  Size size{};
  DeviceOptions device{};
  ViewSettings view{};                                           ///< The command's defaults, with the flags applied.
  std::vector<std::function<void(ViewSettings&)>> view_flags{};  ///< What they did, to do again to a file's settings.
  std::optional<bool> shadows{};
  bool ao_radius_is_given = false;
  bool background_is_given = false;
  bool tone_map_is_given = false;
  bool size_is_given = false;
  SurroundingsArguments surroundings{};
  std::filesystem::path trace{};
};

struct CameraArguments {
  std::optional<std::string> camera{};  ///< An index or a name.
  std::optional<DVec3> eye{};
  std::optional<DVec3> target{};
  std::optional<float> azimuth_degrees{};
  std::optional<float> elevation_degrees{};
  std::optional<float> fov_degrees{};
  std::optional<double> near_plane{};
  std::optional<double> far_plane{};
  std::optional<std::string> world{};  ///< An index or a name.
  std::vector<double> intrinsics{};    ///< OpenCV's fx, fy, cx and cy.
  std::vector<double> distortion{};
  bool fisheye = false;
  bool panorama = false;
  std::optional<DVec3> rvec{};
  std::optional<DVec3> tvec{};
};

struct LightArguments {
  std::optional<DVec3> sun{};
  std::optional<float> sun_intensity{};
  std::optional<float> ambient{};
  bool ground = false;
};

enum class OutputChannel : std::uint8_t { color, id, label, depth, normal, base_color, position, flow, objects };

struct OutputArguments {
  std::filesystem::path file{};
  OutputChannel channel = OutputChannel::color;             ///< Of that file.
  std::map<OutputChannel, std::filesystem::path> others{};  ///< More channels of the same picture.
  bool linear = false;
  bool png16 = false;
  bool ray_depth = false;
};

inline constexpr std::uint32_t most_frames = 1'000'000;

/// With none of them, there is one picture.
struct SequenceArguments {
  std::optional<std::uint32_t> turntable{};  ///< Frames for one turn.
  std::optional<std::uint32_t> frames{};
  std::optional<double> fps{};
};

struct Labelled {
  std::string name;
  std::uint32_t label = 0;
};

struct RenderArguments {
  ModelArguments model{};
  DrawArguments draw{.size = {1280, 720}};
  CameraArguments camera{};
  LightArguments lights{};
  OutputArguments output{};
  SequenceArguments sequence{};
  std::vector<std::string> selected{};
  std::vector<Labelled> labelled{};
  bool stats = false;
};

/// What drawing many pictures may take of the machine.
struct Budget {
  std::uint32_t threads = std::max(1U, std::thread::hardware_concurrency());  ///< For loading, and as many for saving.
  std::uint64_t bytes = std::uint64_t{2} << 30U;                              ///< For work that waits its turn.
};

struct Shard {
  std::uint32_t index = 0;  ///< Below `count`.
  std::uint32_t count = 1;
};

struct BatchArguments {
  std::filesystem::path jobs{};  ///< Or "-".
  /// Options of `render` for every job, as they were typed: the name, and the value.
  std::vector<std::pair<std::string, std::string>> defaults{};
  DeviceOptions device{};
  Shard shard{};
  Budget budget{};
  std::filesystem::path state{};
  bool redo = false;
};

struct ViewArguments {
  ModelArguments model{};  ///< Its file may be empty.
  DrawArguments draw{.size = {1280, 720}};
  CameraArguments camera{};
  LightArguments lights{};
};

struct InspectArguments {
  ModelArguments model{};
  bool json = false;
};

struct CookArguments {
  ModelArguments model{};
  std::filesystem::path output{};
};

struct ConvertArguments {
  ModelArguments model{};
  std::filesystem::path output{};
};

struct WorkloadArguments {
  std::string name{};
  std::optional<std::uint32_t> count{};
  bool moving = false;
  bool bulk = false;
  bool interpolated = false;
  bool finished = false;
  std::filesystem::path model{};
};

/// For the workload `views`.
struct ViewsArguments {
  bool read_back = false;
  bool depth = false;
  bool fisheye = false;
  bool one_world = false;
  bool operator==(const ViewsArguments&) const = default;
};

struct BenchArguments {
  WorkloadArguments workload{};
  ViewsArguments views{};
  DrawArguments draw{.size = {1920, 1080}, .view = {.background = Color::black(), .msaa = false}};
  std::uint32_t frames = 200;
  std::uint32_t rays = 0;
  std::uint32_t selected = 0;
  std::filesystem::path png{};
  bool json = false;
};

void render(const RenderArguments& arguments);
void batch(const BatchArguments& arguments);
void view(const ViewArguments& arguments);  ///< In the program myriad-view alone.
void inspect(const InspectArguments& arguments);
void cook(const CookArguments& arguments);
void convert(const ConvertArguments& arguments);
void bench(const BenchArguments& arguments);
void list_devices(const DeviceOptions& options);

}  // namespace myriad::cli
