# shellcheck shell=bash
# Sourced by the scripts in this folder. It starts no JVM, since every run pays for it.

is_jdk_25() {
  local line
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while IFS= read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
      ((BASH_REMATCH[1] >= 25))
      return
    fi
  done <"$1/release"
  return 1
}

# Sets $jdk to the folder of a JDK 25 or later, or says that there is none and fails.
find_jdk() {
  local folder folders
  jdk=${JAVA_HOME:-}
  [[ -n $jdk ]] && is_jdk_25 "$jdk" && return
  IFS=: read -ra folders <<<"${PATH:-}"
  for folder in ${folders[@]+"${folders[@]}"}; do
    [[ -x $folder/java ]] || continue
    jdk=$(readlink -f -- "$folder/java")
    jdk=${jdk%/bin/java}
    is_jdk_25 "$jdk" && return
  done
  for jdk in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /usr/local/*jdk* /opt/java/* /opt/* \
    ~/.sdkman/candidates/java/* ~/.jdks/* ~/.gradle/jdks/* ~/.asdf/installs/java/* \
    ~/.local/share/mise/installs/java/* {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    is_jdk_25 "$jdk" && return
  done
  echo "verbena: found no JDK 25 or later; install one, or point JAVA_HOME at it" >&2
  return 1
}
