# shellcheck shell=bash
# Gets what ./dev needs for languages other than C++. Sourced from the project's root.

# shellcheck source=scripts/packages.sh
source scripts/packages.sh

# need_installed WHAT GROUP...: for packages that do not work when they are only unpacked.
need_installed() {
  if [[ -d $deps ]] || { ! has_packages "${@:2}" && ((EUID != 0)) && ! can_sudo; }; then
    echo "$1" >&2
    exit 1
  fi
  need_packages "${@:2}"
}

# need_node [DIR]: with DIR, also gets the packages from npm that its package.json names.
need_node() {
  command -v npm >/dev/null ||
    need_installed "Put Node 18 or later and npm on the PATH: Debian's must be installed by root." node
  (($# == 0)) || (cd "$1" && npm ci --no-audit --no-fund --loglevel=error)
}

# Puts Debian's Python first on the PATH, since no other has its packages, and the API's stubs on
# Python's.
need_python() {
  need_packages build python
  local folder=$PWD/build/python python=$deps/root/usr/bin/python3
  [[ -x $python ]] || python=/usr/bin/python3
  rm -rf "$folder"
  mkdir -p "$folder/bin"
  ln -s "$python" "$folder/bin/python3"
  protoc -Iproto --{python,pyi,grpc_python}_out="$folder" proto/belfry/v1/*.proto \
    --plugin=protoc-gen-grpc_python="$(command -v grpc_python_plugin)"
  export PATH=$folder/bin:$PATH PYTHONPATH=$folder${PYTHONPATH:+:$PYTHONPATH} MYPYPATH=$folder
  export PYTHONDONTWRITEBYTECODE=1
}

# Debian has no .NET SDK. Version 8 comes with .NET Standard, so it needs nothing from NuGet.
need_dotnet() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/belfry/dotnet
  if ! command -v dotnet >/dev/null; then
    if [[ ! -x $prefix/lib/dotnet/dotnet ]] && ! command -v micromamba >/dev/null; then
      echo "Put the .NET 8 SDK on the PATH, or micromamba to get it from conda-forge." >&2
      exit 1
    fi
    [[ -x $prefix/lib/dotnet/dotnet ]] || micromamba create -qy -p "$prefix" -c conda-forge dotnet-sdk=8
    export DOTNET_ROOT=$prefix/lib/dotnet PATH=$prefix/lib/dotnet:$PATH
  fi
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
  export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
  # No server outlives the command.
  export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
}
