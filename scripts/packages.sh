# shellcheck shell=bash
# Gets the Debian 12 packages that ./dev needs. Root and users with sudo install them; for anyone else
# they are unpacked in .deps/, and the build is pointed there. Sourced from the project's root.

# The Dockerfile builds with the first of these groups.
declare -A package_groups=(
  [build]="ccache cmake g++ golang-github-gogo-googleapis-dev grpc-proto libabsl-dev libboost1.81-dev
           libboost-context1.81-dev libcli11-dev libcurl4-openssl-dev libgrpc++-dev libjemalloc-dev
           libjsoncpp-dev libjwt-dev libpolyclipping-dev libprotobuf-dev libpugixml-dev libre2-dev
           librecast-dev libspdlog-dev libsqlite3-dev libssl-dev libtinygltf-dev libtinyobjloader-dev
           libutf8proc-dev libzstd-dev ninja-build pkgconf prometheus-cpp-dev protobuf-compiler
           protobuf-compiler-grpc zlib1g-dev"
  [test]="libgmock-dev libgtest-dev libnghttp2-dev openssl"
  [fuzz]="clang-22 libclang-rt-22-dev"
  [node]="nodejs npm"
  [chromium]="chromium fonts-dejavu-core"
  [firefox]="firefox-esr fonts-dejavu-core"
  [lint]="black clang-22 clang-format-22 clang-tidy-22 flake8 mypy shellcheck"
  [python]="patch python3 python3-grpcio python3-protobuf"
  [tiled]="tiled"
  [mono]="mono-devel"
  [deb]="dpkg-dev file git"
)
deps=$PWD/.deps

# missing_packages GROUP...
missing_packages() {
  local group package
  for group in "$@"; do
    for package in ${package_groups[$group]}; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
        grep -qxF "$package" "$deps/unpacked" 2>/dev/null || echo "$package"
    done
  done
}

has_packages() { [[ -z $(missing_packages "$@") ]]; }

can_sudo() { command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; }

# need_packages GROUP...
need_packages() {
  local missing as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed; scripts/packages.sh lists what is needed." >&2
    return
  fi
  mapfile -t missing < <(missing_packages "$@")
  if ((${#missing[@]} > 0)); then
    echo "Getting ${missing[*]}"
    if ((EUID == 0)) || { [[ ! -d $deps ]] && can_sudo && as_root=(sudo); }; then
      "${as_root[@]}" apt-get update -qq
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
    else
      unpack_packages "${missing[@]}"
    fi
  fi
  [[ ! -d $deps/root ]] || use_unpacked_packages
}

# Downloads packages, with whatever they depend on that the machine lacks, into .deps/root.
unpack_packages() {
  local root=$deps/root file link target
  local apt=(apt-get -qq -o Debug::NoLocking=1 -o "Dir::State::Lists=$deps/lists" -o "Dir::Cache=$deps")
  echo "Without root or sudo, so they go to $deps"
  mkdir -p "$deps/lists/partial" "$deps/archives/partial" "$root/usr/lib"
  ln -sfn usr/lib "$root/lib"
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends "$@"
  for file in "$deps"/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$file" | tar -x --keep-directory-symlink -C "$root"
  done

  # Packages name each other's files by absolute paths, in links and in linker scripts.
  while read -r link target; do
    [[ $link == "$root$target" || ! -e $root$target ]] || ln -sfn "$root$target" "$link"
  done < <(find "$root" -type l -lname '/*' -printf '%p %l\n')
  find "$root" -type f \( -name libc.so -o -name libm.so \) \
    -exec sed -i -E "s# (/usr/lib/[^ ]+\.a)# $root\1#" {} +
  # And they expect to find what the machine has already beside their own files.
  for file in /usr/include /usr/lib/gcc /usr/lib/*-linux-gnu; do
    [[ ! -d $file ]] || cp -rsn "$file" "$root${file%/*}/" 2>/dev/null || true
  done
  # An installed CMake package finds its programs by its own path, so it must be read in place.
  find "$root"/usr/lib/*-linux-gnu -path '*/cmake/*' -lname '/usr/*' -delete
  printf '%s\n' "$@" >>"$deps/unpacked"
}

use_unpacked_packages() {
  local usr=$deps/root/usr triplet
  triplet=$(uname -m)-linux-gnu
  export PATH=$usr/bin:$PATH LD_LIBRARY_PATH=$usr/lib/$triplet:$usr/lib CMAKE_PREFIX_PATH=$usr
  export PKG_CONFIG_PATH=$usr/lib/$triplet/pkgconfig CC=gcc CXX=g++
  export CFLAGS="-idirafter $usr/include/$triplet -idirafter $usr/include -B$usr/lib/$triplet"
  export CXXFLAGS=$CFLAGS PYTHONPATH=$usr/lib/python3/dist-packages
  # The browsers' launchers, their fonts and one of Chromium's libraries are looked for under /usr.
  if [[ -x $usr/lib/chromium/chromium ]]; then
    export CHROMIUM=${CHROMIUM:-$usr/lib/chromium/chromium}
    export LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$usr/lib/$triplet/pulseaudio
  fi
  if [[ -x $usr/lib/firefox-esr/firefox-esr ]]; then
    export FIREFOX=${FIREFOX:-$usr/lib/firefox-esr/firefox-esr}
  fi
  if [[ -n ${CHROMIUM:-}${FIREFOX:-} ]]; then
    echo "<fontconfig><dir>$usr/share/fonts</dir><dir>/usr/share/fonts</dir></fontconfig>" \
      >"$deps/fonts.conf"
    export FONTCONFIG_FILE=$deps/fonts.conf
  fi
  # So that the programs also run without ./dev.
  export LDFLAGS="-Wl,--disable-new-dtags,-rpath,$usr/lib/$triplet"
}
