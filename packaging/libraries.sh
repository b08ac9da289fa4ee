# shellcheck shell=bash
# Copying the environment's libraries with their licences. The caller sets `tree`, which gets lib/ and share/, and
# `work`, a scratch folder.
# shellcheck disable=SC2154

# Compiled into the programs, so they have licences and no files.
# shellcheck disable=SC2034
built_in=(cli11 draco fast_float glm imgui indicators nlohmann_json taskflow)

# The names of the environment's libraries that these files load.
libraries_of() {
  ldd "$@" | awk -v prefix="$MYRIAD_ENV/" '
    /not found/ { print "packaging: " $1 " is not in the environment" >"/dev/stderr"; exit 1 }
    $2 == "=>" && index($3, prefix) == 1 { print $1 }'
}

# field RECORD NAME: one value from conda's record of an installed package.
field() { sed -n -E "s/^ {2,4}\"$2\": \"(.*)\",?\$/\\1/p" "$1"; }

# Copies a package's licences, which conda keeps in its cache alone, and prints its folder there.
add_package() {
  local record=$1 package cached licences
  package=$(field "$record" name)
  cached=$(field "$record" extracted_package_dir)
  if [[ ! -d $cached/info ]]; then
    echo "packaging: $package is gone from conda's cache; delete $MYRIAD_ENV so that it is installed again" >&2
    exit 1
  fi
  local folder=$tree/share/licenses/$package
  mkdir -p "$folder"
  for licences in "$cached"/{info,share}/licenses; do
    [[ ! -d $licences ]] || cp -rL "$licences/." "$folder"
  done
  # The recipe says where the source is, which the LGPL and the MPL ask for.
  [[ ! -d $cached/info/recipe ]] || cp -rL "$cached/info/recipe" "$folder/conda-forge-recipe"
  echo "$package $(field "$record" version): $(field "$record" license)" >>"$work/packages"
  echo "$cached"
}

# From the cache, since the installed copy has this machine's prefix written into it.
add_library() {
  local file record cached
  file=$(realpath --relative-to "$MYRIAD_ENV" "$MYRIAD_ENV/lib/$1")
  record=$(grep -lF "\"$file\"" "$MYRIAD_ENV"/conda-meta/*.json)
  cached=$(add_package "${record%%$'\n'*}")
  install -m 755 "$cached/$file" "$tree/lib/$1"
}

# Ends the copying, with the licences of these packages, which are compiled in.
list_packages() {
  local package
  for package; do
    add_package "$(grep -lF "\"name\": \"$package\"" "$MYRIAD_ENV/conda-meta/$package"-*.json)" >/dev/null
  done
  sort -u "$work/packages" >"$tree/share/licenses/packages.txt"
  rm "$work/packages"
}

add_driver_manifest() {
  mkdir -p "$tree/share/vulkan/icd.d"
  sed -E 's|("library_path": ").*/|\1../../../lib/|' "$MYRIAD_ENV"/share/vulkan/icd.d/lvp_icd.*.json \
    >"$tree/share/vulkan/icd.d/lvp_icd.json"
}
