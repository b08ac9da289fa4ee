// What Assimp passes on of a file's own words: its copyright, its author, and the user's properties of objects.
#include <assimp/commonMetaData.h>

#include "formats/assimp/convert.hpp"
#include "formats/text.hpp"

namespace myriad::formats::assimp {
namespace {

/// Assimp gives an FBX object's settings along with the user's properties, and no way to tell them apart.
bool is_fbx_setting(std::string_view key) {
  std::string_view settings =
      "AxisLen DefaultAttributeIndex Freeze GeometricRotation GeometricScaling GeometricTranslation InheritType IsNull "
      "LODBox LookAtProperty MaxDampRange MaxDampStrength MaxHandle MinDampRange MinDampStrength "
      "NegativePercentShapeSupport PostRotation PreRotation PreferedAngle QuaternionInterpolate RotationActive "
      "RotationMax RotationMin RotationOffset RotationOrder RotationPivot RotationSpaceForLimitOnly RotationStiffness "
      "ScalingActive ScalingMax ScalingMin ScalingOffset ScalingPivot Show TranslationActive TranslationMax "
      "TranslationMin UpVectorProperty Visibility currentUVSet filmboxTypeID lockInfluenceWeights";
  const bool has_axis = key.ends_with('X') || key.ends_with('Y') || key.ends_with('Z');
  while (!settings.empty()) {
    if (take_word(settings) == key.substr(0, key.size() - (has_axis ? 1 : 0))) {
      return true;
    }
  }
  return key.starts_with("Lcl ") || key == "Visibility Inheritance";
}

PropertyValue finite_or_null(double number) { return std::isfinite(number) ? PropertyValue{number} : PropertyValue{}; }

PropertyValue value_of(const aiMetadataEntry& entry) {
  const auto as = [&]<class Value>(const Value&) { return *static_cast<const Value*>(entry.mData); };
  switch (entry.mData != nullptr ? entry.mType : AI_META_MAX) {
    case AI_BOOL:
      return as(bool{});
    case AI_INT32:
      return as(std::int32_t{});
    case AI_UINT32:
      return as(std::uint32_t{});
    case AI_INT64:
      return as(std::int64_t{});
    case AI_UINT64:
      return as(std::uint64_t{});
    case AI_FLOAT:
      return finite_or_null(as_typed(as(float{})));
    case AI_DOUBLE:
      return finite_or_null(as(double{}));
    case AI_AISTRING:
      return text_of(as(aiString{}));
    case AI_AIVECTOR3D: {
      const aiVector3D vector = as(aiVector3D{});
      return PropertyValue::List{finite_or_null(as_typed(vector.x)), finite_or_null(as_typed(vector.y)),
                                 finite_or_null(as_typed(vector.z))};
    }
    default:
      return {};
  }
}

}  // namespace

Properties properties_of(const aiMetadata* metadata, Reading& reading) {
  std::vector<Properties::Entry> entries;
  for (unsigned index = 0; metadata != nullptr && index < metadata->mNumProperties; ++index) {
    const std::string key = text_of(metadata->mKeys[index]);
    const bool is_assimps = key.starts_with("SourceAsset_") || key.starts_with("Collada_");
    if (is_assimps || (reading.format == Format::fbx && is_fbx_setting(key))) {
      continue;
    }
    if (PropertyValue value = value_of(metadata->mValues[index]); !value.is_null() && value != "") {
      reading.spend(sizeof(Properties::Entry) + key.size() + value.json().size());
      entries.push_back({key, std::move(value)});
    }
  }
  return Properties{std::move(entries)};
}

void convert_metadata(const aiScene& scene, Reading& reading) {
  if (scene.mMetaData == nullptr || reading.format != Format::collada) {  // an FBX's has only its settings
    return;
  }
  ModelData& model = reading.model;
  model.properties = properties_of(scene.mMetaData, reading);
  aiString copyright;
  if (scene.mMetaData->Get(AI_METADATA_SOURCE_COPYRIGHT, copyright)) {
    model.copyright = text_of(copyright);
  }
}

}  // namespace myriad::formats::assimp
