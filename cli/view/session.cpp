#include "view/session.hpp"

#include <algorithm>
#include <myriad/text.hpp>
#include <utility>

#include "claims.hpp"
#include "lighting.hpp"
#include "shared.hpp"

namespace myriad::viewer {
namespace {

using Kind = Session::Intent::Kind;

constexpr std::size_t most_cameras = 20;

/// Without the flags that name parts of the first file.
cli::ViewArguments for_file(cli::ViewArguments arguments, const std::filesystem::path& file) {
  cli::ModelArguments& model = arguments.model;
  model = {.file = file, .root = model.root, .limits = model.limits, .placeholders = model.placeholders};
  arguments.camera = {};
  return arguments;
}

std::vector<Node> helpers_of(const Stage& stage) {
  return stage.ground() ? std::vector{stage.ground()} : std::vector<Node>{};
}

}  // namespace

Work::Work(Scene& scene, Stage lit)
    : stage{std::move(lit)}, editor{scene, helpers_of(stage)}, hierarchy{editor}, cameras{scene.cameras()} {
  cameras.resize(std::min(cameras.size(), most_cameras));
}

Session::Session(Scene& scene, cli::ViewArguments arguments, Size picture, std::function<void()> wake)
    : scene_{scene}, arguments_{for_file(arguments, {})}, picture_{picture}, wake_{std::move(wake)} {
  adopt(load(arguments_, picture));
  if (!arguments.model.file.empty()) {
    under_way_.file = arguments.model.file;
    loading_ = std::make_unique<Loading>(std::move(arguments), picture, wake_);
  }
}

std::string Session::title() const {
  return (file().empty() ? "Untitled" : utf8(file().filename())) + (work_->editor.history().modified() ? "*" : "") +
         " - Myriad";
}

void Session::tell(Message::Kind kind, const std::string& text) {
  messages_.push_back({kind, text});
  cli::note((kind == Message::Kind::warning ? "warning: " : "") + text);
  if (kind == Message::Kind::error) {
    error = text;
  }
}

void Session::request(Intent intent) {
  if (work_->editor.history().modified()) {
    question_ = std::move(intent);
  } else {
    start(intent);
  }
}

void Session::proceed() {
  if (const std::optional<Intent> intent = std::exchange(question_, {})) {
    start(*intent);
  }
}

void Session::start(const Intent& intent) {
  cancel_loading();
  if (intent.kind == Kind::quit) {
    quitting_ = true;
    return;
  }
  under_way_ = intent;
  given_up_ = work_->editor.history().state();
  loading_ = std::make_unique<Loading>(intent.kind == Kind::reload ? arguments_ : for_file(arguments_, intent.file),
                                       picture_, wake_);
}

void Session::cancel_loading() {
  if (loading_) {
    loading_->cancel();
    cancelled_.push_back(std::move(loading_));
  }
}

void Session::watch(std::vector<FileStamp> stamps) {
  watch_.reset();
  if (!stamps.empty()) {
    watch_.emplace(std::move(stamps), wake_);
  }
}

void Session::adopt(Loaded loaded) {
  work_.reset();
  scene_ = std::move(loaded.scene);
  work_.emplace(scene_, std::move(loaded.stage));
  watch(std::move(loaded.stamps));
  named_files_.clear();
  has_document_ = loaded.is_document;
  if (has_document_) {
    named_files_.assign(loaded.opened.files.begin() + 1, loaded.opened.files.end());
  }
  inputs_ = has_document_ ? named_files_ : loaded.opened.files;
  inputs_.push_back(cli::panorama_file(arguments_.draw));
  messages_.clear();
  error.clear();
  for (const std::string& warning : loaded.opened.warnings) {
    tell(Message::Kind::warning, warning);
  }
  const bool again = under_way_.kind == Kind::reload;
  if (!again) {
    initial_view_ = {loaded.camera, std::move(loaded.view)};
  }
  if (!file().empty()) {
    tell(Message::Kind::news, (again ? "Reloaded " : "Opened ") + utf8(file()));
  }
}

std::optional<Session::InitialView> Session::update(Size picture) {
  picture_ = picture;
  std::erase_if(cancelled_, [](const std::unique_ptr<Loading>& loading) { return loading->ended(); });
  if (loading_ && loading_->ended()) {
    const std::unique_ptr<Loading> ended = std::move(loading_);
    try {
      Loaded loaded = ended->take();
      if (const History& history = work_->editor.history(); history.modified() && history.state() != given_up_) {
        question_ = under_way_;  // there were edits while it loaded
      } else {
        arguments_ = ended->arguments();
        adopt(std::move(loaded));
      }
    } catch (const std::exception& failure) {
      tell(Message::Kind::error, cli::message_of(failure));
    }
  }
  if (!loading_ && !question_ && watch_ && watch_->take_change()) {
    request({Kind::reload});
  }
  return std::exchange(initial_view_, {});
}

bool Session::save(const std::filesystem::path& document) {
  SaveReport report;
  try {
    cli::check_overwrites({&document, 1}, inputs_);
    report = save_document(scene_, document, {.skip = [this](Node node) { return !work_->editor.exists(node); }});
  } catch (const std::exception& failure) {
    tell(Message::Kind::error, cli::message_of(failure));
    dismiss();
    return false;
  }
  report.files.insert(report.files.end(), named_files_.begin(), named_files_.end());
  std::vector<FileStamp> stamps(report.files.size());
  std::ranges::transform(report.files, stamps.begin(), FileStamp::of);
  watch(std::move(stamps));
  if (loading_ && under_way_.kind == Kind::reload) {
    cancel_loading();
  }
  arguments_ = for_file(arguments_, document);
  has_document_ = true;
  work_->editor.history().mark_saved();
  error.clear();
  for (const std::string& warning : report.warnings) {
    tell(Message::Kind::warning, warning);
  }
  if (!report.unused.empty()) {
    tell(Message::Kind::news, cli::about_unused(report));
  }
  tell(Message::Kind::news, "Saved " + utf8(document));
  if (question_ && question_->kind == Kind::reload) {
    dismiss();
  }
  proceed();
  return true;
}

void Session::save_picture(const Image& picture, const std::filesystem::path& file) {
  std::vector<std::filesystem::path> inputs = inputs_;
  inputs.push_back(arguments_.model.file);
  cli::check_overwrites({&file, 1}, inputs);
  save_png(picture, file);
  tell(Message::Kind::news, "Saved " + utf8(file));
}

Panorama Session::open_panorama(const std::filesystem::path& file) {
  Panorama panorama = read_panorama(file, arguments_.model.limits);
  inputs_.push_back(file);
  return panorama;
}

}  // namespace myriad::viewer
