# shellcheck shell=sh
# What a shell on another host needs to become an agent. The launcher sends it after find-jdk.sh,
# and then calls prepare, take for each jar, and become.

# Takes the launcher's own JDK folder, which comes first since clusters are mostly alike.
prepare() {
  jdk=$1
  is_jdk_25 "$jdk" || find_jdk || exit 1
  # ssh may give no locale, and then the JVM would turn letters beyond ASCII into question marks.
  [ "$(locale charmap 2>/dev/null)" = UTF-8 ] || export LC_ALL=C.UTF-8
  store=${XDG_CACHE_HOME:-$HOME/.cache}/verbena/shipped
  jars=
  if ! (umask 077 && mkdir -p "$store") || [ ! -w "$store" ]; then
    echo "cannot keep programs in $store; set XDG_CACHE_HOME there to another folder" >&2
    exit 1
  fi
}

# Takes a jar's name by content, its file name and its size, and asks for it unless it is here.
take() {
  if [ ! -f "$store/$1/$2" ]; then
    draft=$(mktemp "$store/XXXXXX") || exit 1
    printf '\nverbena-wants-%s\n' "$1"
    if ! { head -c "$3" >"$draft" && [ $(($(wc -c <"$draft"))) = "$3" ] && mkdir -p "$store/$1"; }; then
      rm -f "$draft"
      exit 1
    fi
    # A jar that another job has just put there may be in use.
    ln "$draft" "$store/$1/$2" 2>/dev/null || [ -f "$store/$1/$2" ] || mv "$draft" "$store/$1/$2"
    rm -f "$draft"
  fi
  touch "$store/$1"
  jars=${jars:+$jars:}$store/$1/$2
}

# Takes the main class. Standard output is the agent's line, so the JVM must print nothing there.
become() {
  set -- -Xlog:disable -XX:+DisplayVMOutputToStderr -cp "$jars" "$1"
  # This heap grows only with what is in use. A second choice of collector would be fatal.
  [ -n "$JAVA_TOOL_OPTIONS$JDK_JAVA_OPTIONS$_JAVA_OPTIONS" ] ||
    set -- -XX:+UseSerialGC -Xmn8m -Xms16m "$@"
  exec "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:-UsePerfData "$@"
}
