#include "view/editor.hpp"

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <myriad/error.hpp>
#include <myriad/shapes.hpp>
#include <random>

#include "view/gizmo.hpp"
#include "view/hierarchy.hpp"
#include "view/property_rows.hpp"

namespace myriad::viewer {
namespace {

using testing::ElementsAre;
using Kind = Gizmo::Grip::Kind;

/// A car that is turned a quarter and doubled, with two wheels, one of which has a bolt; and a tree.
class Editing : public testing::Test {
 protected:
  std::vector<std::string> rows() {
    hierarchy.update();
    std::vector<std::string> lines;
    for (const Hierarchy::Row& row : hierarchy.rows()) {
      lines.push_back(std::string(row.depth, '-') + label_of(row.node));
    }
    return lines;
  }

  Scene scene;
  Mesh box = scene.add_mesh(shapes::box());
  Node car = scene.add_tree(
      {.name = "Car",
       .rotation = from_euler({0, degrees(90), 0}),
       .scale = Vec3{2},
       .children = {{.name = "Front wheel", .mesh = box, .position = {1, 0, 0}, .children = {{.name = "Bolt"}}},
                    {.name = "Back wheel", .mesh = box, .position = {-1, 0, 0}}}});
  Node front = car.find("Front wheel");
  Node back = car.find("Back wheel");
  Node bolt = car.find("Bolt");
  Node tree = scene.add({.name = "Tree", .mesh = box, .position = {9, 0, 0}});
  Editor editor{scene};
  History& history = editor.history();
  Hierarchy hierarchy{editor};
};

TEST_F(Editing, SelectionIsOutlinedWithAllBelowIt) {
  editor.select({bolt, car, tree});
  EXPECT_THAT(editor.tops(), ElementsAre(car, tree));
  EXPECT_TRUE(back.selected());
  editor.toggle(car);
  EXPECT_FALSE(back.selected());
  EXPECT_TRUE(bolt.selected());
}

TEST_F(Editing, MoveIsInTheWorldAndCarriesASelectedChildOnce) {
  editor.select({front, bolt});
  editor.move({4, 0, 0});
  EXPECT_LT(glm::distance(bolt.world_position(), DVec3{4, 0, -2}), 1e-5);
}

TEST_F(Editing, TurnIsAboutTheWorldsAxisAlsoUnderAMirror) {
  car.set_scale({-2, 2, 2});
  const DVec3 before{front.world_from_local() * glm::dvec4{0.3, 0.2, 0.1, 1}};
  editor.select({front});
  editor.turn({1, 0, 0}, glm::angleAxis(degrees(90), Vec3{0, 0, 1}));
  const DVec3 after{front.world_from_local() * glm::dvec4{0.3, 0.2, 0.1, 1}};
  EXPECT_LT(glm::distance(after, DVec3{1 - before.y, before.x - 1, before.z}), 1e-5);
}

TEST_F(Editing, DragIsOneEdit) {
  editor.select({tree});
  editor.move({1, 0, 0});
  editor.move({1, 0, 0});
  history.close();
  editor.move({0, 5, 0});
  history.undo();
  EXPECT_EQ(tree.position(), DVec3(11, 0, 0));
  history.undo();
  EXPECT_EQ(tree.position(), DVec3(9, 0, 0));
  history.redo();
  EXPECT_EQ(tree.position(), DVec3(11, 0, 0));
}

TEST_F(Editing, WorkIsUnmodifiedOnlyWhereItWasSaved) {
  editor.rename(tree, "Oak");
  history.mark_saved();
  editor.rename(tree, "Oaks");
  EXPECT_TRUE(history.modified());
  history.undo();
  EXPECT_FALSE(history.modified());
  history.undo();
  editor.rename(tree, "Elm");
  EXPECT_TRUE(history.modified());
}

TEST_F(Editing, RefusedEditChangesNothing) {
  const auto set = [](Node node, DVec3 to) { node.set_position(to); };
  const auto second_is_bad = [&](Node node, DVec3) { return DVec3{node == tree ? HUGE_VAL : 7}; };
  EXPECT_THROW(editor.change("Move", std::vector{car, tree}, &Node::position, set, second_is_bad), Error);
  EXPECT_EQ(car.position(), DVec3(0));
  EXPECT_FALSE(history.modified());
}

TEST_F(Editing, UndoingAScaleGivesTheShearBack) {
  DMat4 sheared{1};
  sheared[1].x = 0.5;
  tree.set_matrix(sheared);
  editor.set_scale(tree, Vec3{3});
  history.undo();
  EXPECT_NEAR(tree.parent_from_local()[1].x, 0.5, 1e-6);
}

TEST_F(Editing, DeletedChildStaysDeletedWhenItsParentComesBackOrIsCopied) {
  editor.select({front});
  editor.remove();
  editor.select({car});
  editor.remove();
  EXPECT_THAT(rows(), ElementsAre("Tree"));
  EXPECT_EQ(scene.bounds(), (Bounds{{8.5, -0.5, -0.5}, {9.5, 0.5, 0.5}}));
  history.undo();
  EXPECT_NEAR(editor.selection_bounds().center().z, 2, 1e-5);
  editor.duplicate();
  EXPECT_EQ(editor.primary().children().size(), 1);
  EXPECT_THAT(rows(), ElementsAre("Car", "-Back wheel", "Tree", "Car"));
  EXPECT_EQ(editor.node_count(), 5);
}

TEST_F(Editing, AdditionThatCannotBeRedoneGivesItsNodeBack) {
  const Node lamp = editor.add(Addition::point_light, {1, 2, 3}, 1);
  history.undo();
  EXPECT_FALSE(editor.exists(lamp) || lamp.visible());
  editor.rename(tree, "Oak");
  EXPECT_FALSE(lamp.alive());
  EXPECT_TRUE(editor.exists(editor.add(Addition::cube, {0, 0, 0}, 2)));
  EXPECT_EQ(editor.selection_bounds(), (Bounds{DVec3{-1}, DVec3{1}}));
}

TEST_F(Editing, AnyRunOfEditsCanBeUndoneAndRedone) {
  const auto contents = [&] {
    std::vector<NodeTree> all;
    for (const Node node : scene.nodes()) {
      if (editor.exists(node)) {
        all.push_back(node.components());
      }
    }
    return all;
  };
  const std::vector<NodeTree> first = contents();
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed): the same edits every time
  const std::vector<std::function<void()>> edits{
      [&] { editor.duplicate(); },     [&] { editor.remove(); },
      [&] { editor.move({1, 2, 3}); }, [&] { editor.add(static_cast<Addition>(random() % 6), DVec3{1}, 1); },
      [&] { history.undo(); },         [&] { history.redo(); }};
  for (int step = 0; step < 500; ++step) {
    const std::vector<Node> nodes = scene.nodes();
    editor.select({nodes[random() % nodes.size()]});
    edits[random() % edits.size()]();
    ASSERT_EQ(editor.node_count(), contents().size());
  }
  const std::vector<NodeTree> last = contents();
  int steps = 0;
  for (; history.undo_name() != nullptr; ++steps) {
    history.undo();
  }
  EXPECT_TRUE(contents() == first);
  for (; steps > 0; --steps) {
    history.redo();
  }
  EXPECT_TRUE(contents() == last);
}

TEST_F(Editing, RevealingANodeOpensAllAboveIt) {
  hierarchy.set_open(car, false);
  EXPECT_THAT(rows(), ElementsAre("Car", "Tree"));
  EXPECT_EQ(hierarchy.reveal(bolt), 2);
  EXPECT_THAT(rows(), ElementsAre("Car", "-Front wheel", "--Bolt", "-Back wheel", "Tree"));
}

TEST_F(Editing, SearchGoesOnFromFrameToFrameAndFollowsEdits) {
  hierarchy.search("WHEEL");
  hierarchy.update(2);
  EXPECT_TRUE(hierarchy.searching());
  EXPECT_THAT(rows(), ElementsAre("Front wheel", "Back wheel"));
  editor.rename(tree, "Spare wheel");
  editor.select({front});
  editor.remove();
  EXPECT_THAT(rows(), ElementsAre("Back wheel", "Spare wheel"));
}

TEST_F(Editing, SearchFindsAPropertyByItsValueOrWithItsKey) {
  tree.set_properties({{"part", "A-113"}, {"floor", 2}});
  front.set_property("floor", 3);
  hierarchy.search("a-113");
  EXPECT_THAT(rows(), ElementsAre("Tree"));
  hierarchy.search("floor=3");
  EXPECT_THAT(rows(), ElementsAre("Front wheel"));
}

TEST_F(Editing, InspectorListsThePropertiesOfANodeItsPartAndTheFile) {
  using Row = PropertyRow;
  const MeshData point{
      .topology = Topology::points, .positions = {{0, 0, 0}}, .attributes = {{"heat", {std::vector{1.F}}}}};
  const Model model = scene.add_model(
      {.name = "pump", .meshes = {{.data = point}}, .copyright = "(c) Us", .properties = {{"by", "Us"}}});
  tree.set_properties({{"maker", Properties{{"name", "Ann"}}}, {"ports", PropertyValue::List{1, 2}}});
  EXPECT_THAT(property_rows(tree, {model.meshes()[0], scene.add_material({.properties = {{"code", 7}}})}),
              ElementsAre(Row{"maker.name", "Ann"}, Row{"ports", "[1, 2]"}, Row{"Attributes"},
                          Row{"heat", "1 x float32"}, Row{"Material"}, Row{"code", "7"}));
  EXPECT_THAT(property_rows(scene), ElementsAre(Row{"Copyright", "(c) Us"}, Row{"pump"}, Row{"by", "Us"}));
}

TEST_F(Editing, HierarchyOfAHundredThousandLevelsIsListedAndSelected) {
  Node deepest = tree;
  for (int level = 0; level < 100'000; ++level) {
    deepest = scene.add({.parent = deepest});
  }
  EXPECT_EQ(hierarchy.reveal(deepest), 100'003);
  editor.select(scene.nodes());
  EXPECT_THAT(editor.tops(), ElementsAre(car, tree));
}

// From the front, with 100 pixels to a unit and the pivot in the middle.
const Gizmo from_front{Camera::orthographic({.height = 4}), {400, 400}};

TEST(Gizmo, ArrowMovesAlongItsAxisAlone) {
  const Gizmo::Grip arrow = from_front.grip_at(Tool::move, {270, 203}).value();
  EXPECT_EQ(arrow, (Gizmo::Grip{Kind::arrow, 0}));
  EXPECT_LT(glm::distance(from_front.offset(arrow, {270, 203}, {320, 90}).value(), DVec3{0.5, 0, 0}), 1e-9);
  EXPECT_EQ(from_front.grip_at(Tool::move, {233, 167}), (Gizmo::Grip{Kind::plane, 2}));
  EXPECT_EQ(from_front.grip_at(Tool::move, {150, 250}), std::nullopt);
}

TEST(Gizmo, PlaneStaysUnderThePointerUpToTheHorizon) {
  const DVec3 far_away{6.4e6, 0, 0};
  const Gizmo gizmo{Camera::perspective({.eye = far_away + DVec3{3, 1, 5}, .target = far_away}), {400, 400}, far_away};
  const DVec3 moved = gizmo.offset({Kind::plane, 1}, {200, 200}, {310, 260}).value();
  EXPECT_EQ(moved.y, 0);
  EXPECT_LT(glm::distance(DVec2{gizmo.camera.project(far_away + moved, gizmo.picture)}, DVec2{310, 260}), 1e-3);
  EXPECT_EQ(gizmo.offset({Kind::plane, 1}, {200, 200}, {200, 0}), std::nullopt);
}

TEST(Gizmo, RingTurnsWithThePointerFromEitherSide) {
  EXPECT_NEAR(from_front.angle({Kind::ring, 2}, {280, 200}, {200, 120}), degrees(90), 1e-6);
  const Gizmo from_behind{Camera::orthographic({.eye = {0, 0, -5}}), {400, 400}};
  EXPECT_NEAR(from_behind.angle({Kind::ring, 2}, {280, 200}, {200, 120}), degrees(-90), 1e-6);
}

}  // namespace
}  // namespace myriad::viewer
