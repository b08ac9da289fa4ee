#pragma once

#include <myriad/document.hpp>
#include <myriad/staging.hpp>

#include "commands.hpp"

namespace myriad::cli {

/// A file in a scene of its own, for one job after another. Nothing that a job did shows in the next one's pictures.
class LoadedScene {
 public:
  /// Reads the file.
  explicit LoadedScene(const ModelArguments& model, const OnProgress& on_progress = {});

  /// Undoes the last job's changes, and starts the clip, or a document's clock, at `seconds`.
  void reset(std::optional<std::size_t> clip, double seconds);
  /// Goes on to a later time.
  void advance_to(double seconds);
  /// Lights it, and selects and labels its nodes. Once after each `reset`.
  void apply_options(const RenderArguments& arguments, StageOptions light);

  [[nodiscard]] Scene& scene() { return scene_; }
  [[nodiscard]] const Opened& opened() const { return opened_; }
  [[nodiscard]] Stage& stage() { return *stage_; }
  /// About what it holds in memory.
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  /// What a node had before a job marked it.
  struct Mark {
    Node node;
    std::uint32_t label = 0;
    bool selected = false;
  };

  void open(SceneFile file, const OnProgress& on_progress);
  /// Those of that name and all below them, which `reset` will restore.
  std::vector<Node> nodes_to_mark(const std::string& flag, const std::string& name);
  void remove_stage();

  ModelArguments model_;
  std::optional<SceneFile> document_;  // to add again, since a scene's clock cannot run backward
  Scene scene_;
  Opened opened_;
  std::optional<Sky> own_sky_;
  std::optional<Fog> own_fog_;
  std::vector<Mark> marks_;
  std::optional<Stage> stage_;
  StageOptions light_;
  bool has_moved_ = false;  // since the stage was made
  std::optional<std::size_t> clip_;
  double seconds_ = 0;
  std::uint32_t steps_ = 0;  // in which a document's clock got there
};

}  // namespace myriad::cli
