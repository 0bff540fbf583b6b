# shellcheck shell=bash
# Sourced by bin/verbena in a checkout: builds what is missing or stale.

# Takes the checkout and the JDK.
build_if_stale() {
  local root=$1 jdk=$2 target=$1/dist/target
  # Written by every Maven build of dist, once the jars are in place.
  local stamp=$target/classpath.txt
  if [[ -z ${NO_VERBENA_BUILD:-} ]] && is_stale; then
    build 9<"$root/pom.xml" </dev/null >&2
  fi
}

# A folder's time changes when a file in it is deleted, so folders count too.
is_stale() {
  local path sources=()
  [[ -e $stamp && -e $target/lib/verbena-launcher.jar ]] || return 0
  for path in "$root"/bin/find-jdk.sh "$root"/{,*/,*/*/}pom.xml "$root"/{*,*/*}/src/{main,build}; do
    [[ ! -e $path || $path == "$root"/examples/* || $path == "$root"/testing/* ]] || sources+=("$path")
  done
  [[ -n $(find "${sources[@]}" -newer "$stamp" -print -quit) ]]
}

build() {
  if command -v flock >/dev/null; then
    flock 9
    is_stale || return 0
  fi
  if ! command -v mvn >/dev/null; then
    echo "verbena: Maven is needed to build Verbena, and there is no mvn on the PATH"
    return 1
  fi
  echo "verbena: building in $root"
  mkdir -p "$target"
  rm -f "$stamp"
  touch "$target/build-started"
  if ! JAVA_HOME=$jdk MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow -XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
    mvn --batch-mode --quiet --file "$root/pom.xml" --projects dist --also-make \
    -Dmaven.test.skip=true -DskipArchive package 9<&-; then
    echo "verbena: the build failed"
    return 1
  fi
  # What was edited during the build is not in it.
  touch -r "$target/build-started" "$stamp"
}
