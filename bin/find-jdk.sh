# shellcheck shell=sh
# Sourced by the scripts in this folder, and sent by the launcher to any shell on another host.
# It starts no JVM, since every run pays for it.

# Notes in $old_jdk the first one that is too old.
is_jdk_25() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  while IFS= read -r jdk_line; do
    case $jdk_line in
      JAVA_VERSION=\"[0-9]*)
        jdk_line=${jdk_line#*\"}
        [ "${jdk_line%%[!0-9]*}" -lt 25 ] || return 0
        old_jdk=${old_jdk:-" ($1 is ${jdk_line%\"*})"}
        ;;
    esac
  done <"$1/release"
  return 1
}

# Sets $jdk to the folder of a JDK 25 or later, or says that there is none and fails.
find_jdk() {
  jdk=${JAVA_HOME:-}
  [ -n "$jdk" ] && is_jdk_25 "$jdk" && return
  jdk_path=${PATH:-}:
  while [ -n "$jdk_path" ]; do
    jdk=${jdk_path%%:*}/java
    jdk_path=${jdk_path#*:}
    [ -x "$jdk" ] || continue
    jdk=$(readlink -f -- "$jdk")
    jdk=${jdk%/bin/java}
    is_jdk_25 "$jdk" && return
  done
  for jdk in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /usr/local/*jdk* /opt/java/* /opt/* \
    ~/.sdkman/candidates/java/* ~/.jdks/* ~/.gradle/jdks/* ~/.asdf/installs/java/* \
    ~/.local/share/mise/installs/java/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    ~/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    is_jdk_25 "$jdk" && return
  done
  echo "verbena: found no JDK 25 or later${old_jdk:-}; install one, or point JAVA_HOME at it" >&2
  return 1
}
