#pragma once

#include "view/hierarchy.hpp"
#include "view/loading.hpp"

namespace myriad::viewer {

/// What the viewer has of the scene that is open.
struct Work {
  Work(Scene& scene, Stage lit);

  Stage stage;
  Editor editor;
  Hierarchy hierarchy;
  std::vector<Camera> cameras;  ///< The file's own; the first few, if there are many.
};

/// The open file, and opening, reloading and saving. Nothing discards unsaved work without a `question`.
class Session {
 public:
  struct Intent {
    enum class Kind : std::uint8_t { open, reload, quit };
    Kind kind = Kind::open;
    std::filesystem::path file{};  ///< To open. With none, a new scene.
  };
  struct Message {
    enum class Kind : std::uint8_t { news, warning, error };
    Kind kind = Kind::news;
    std::string text;
  };
  /// How to look at a file that has just been opened.
  struct InitialView {
    Camera camera;
    ViewSettings view;
  };

  /// Starts on the arguments' file. What is opened replaces `scene`. Other threads call `wake` when `update` has work.
  Session(Scene& scene, cli::ViewArguments arguments, Size picture, std::function<void()> wake);

  /// Takes in what has loaded, and reloads what has changed on disk. A reload gives no initial view.
  std::optional<InitialView> update(Size picture);

  /// Valid until the next `update`.
  [[nodiscard]] Work& work() { return *work_; }
  [[nodiscard]] const std::filesystem::path& file() const { return arguments_.model.file; }
  /// Whether that is a scene document, which can be saved in place.
  [[nodiscard]] bool has_document() const { return has_document_; }
  [[nodiscard]] std::string title() const;

  void request(Intent intent);
  /// The action that waits for the user to say whether unsaved work may be discarded.
  [[nodiscard]] const std::optional<Intent>& question() const { return question_; }
  void proceed();
  void dismiss() { question_.reset(); }
  [[nodiscard]] bool quitting() const { return quitting_; }

  /// Null if nothing is loading.
  [[nodiscard]] const Loading* loading() const { return loading_.get(); }
  void cancel_loading();

  /// As a scene document, which is then the open file. A `question` then proceeds. Returns whether it worked.
  bool save(const std::filesystem::path& document);

  /// Refuses to replace a file that the scene was read from.
  void save_picture(const Image& picture, const std::filesystem::path& file);
  /// No save replaces the file afterward.
  [[nodiscard]] Panorama open_panorama(const std::filesystem::path& file);

  /// Also goes to stderr.
  void tell(Message::Kind kind, const std::string& text);
  /// Since the file was opened.
  [[nodiscard]] const std::vector<Message>& messages() const { return messages_; }
  /// The last error, until it is cleared or a load or save works.
  std::string error;

 private:
  void start(const Intent& intent);
  void adopt(Loaded loaded);
  void watch(std::vector<FileStamp> stamps);

  Scene& scene_;
  cli::ViewArguments arguments_;
  Size picture_;
  std::function<void()> wake_;
  std::optional<Work> work_;
  std::optional<InitialView> initial_view_;
  std::optional<Intent> question_;
  Intent under_way_;
  std::uint64_t given_up_ = 0;  // the state of the work that the load under way may replace
  std::unique_ptr<Loading> loading_;
  std::vector<std::unique_ptr<Loading>> cancelled_;  // until their threads have noticed
  std::vector<std::filesystem::path> named_files_;   // by the file that was opened, and so by what is saved of it
  std::vector<std::filesystem::path> inputs_;        // all that the scene was read from, but a document itself
  std::optional<FileWatch> watch_;
  std::vector<Message> messages_;
  bool has_document_ = false;
  bool quitting_ = false;
};

}  // namespace myriad::viewer
