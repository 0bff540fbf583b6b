#!/usr/bin/env bash
# For scripts that were written for MPJ Express.
#
#   mpjrun.sh [-np N] [-dev DEVICE] [-machinesfile FILE] [-wdir FOLDER] [-cp PATH] [JVM options]
#             (MainClass | [-jar] app.jar | Program.java) [arguments]
#
# The device multicore, the default, runs on this host. niodev, hybdev and mxdev run on the hosts of
# the file "machines". Options of verbena run pass through in the form --name=value.
set -euo pipefail

self=$(readlink -f -- "${BASH_SOURCE[0]}")

refuse() {
  echo "mpjrun.sh: $1" >&2
  exit 2
}

device=multicore machines='' path=${CLASSPATH:-} options=()
while [[ ${1:-} == -* && $1 != -jar ]]; do
  case $1 in
    -h | -help | --help)
      sed -n '2,8s/^# \{0,1\}//p' "$self"
      exit
      ;;
    -np | -wdir | --api | -dev | -machinesfile | -cp | -classpath | -dport | -sport | -psl | -mxboardnum)
      (($# > 1)) || refuse "$1 needs a value"
      case $1 in
        -np | -wdir | --api) options+=("$1" "$2") ;;
        -dev) device=$2 ;;
        -machinesfile) machines=$2 ;;
        -cp | -classpath) path=$2 ;;
        # The rest are for MPJ's daemons, and there are none.
      esac
      shift
      ;;
    # The program is shipped wherever it is missing.
    -src) ;;
    -yarn | -debug | -profile) refuse "Verbena has nothing like $1" ;;
    *) options+=("$1") ;;
  esac
  shift
done

case $device in
  multicore) options+=(--host localhost:"$(getconf _NPROCESSORS_ONLN)") ;;
  niodev | hybdev | mxdev) options+=(--hostfile "${machines:-machines}") ;;
  native) [[ -z $machines ]] || options+=(--hostfile "$machines") ;;
  *) refuse "-dev is '$device', but must be multicore, niodev, hybdev, mxdev or native" ;;
esac
exec "${self%/*}/../verbena" run --one-program --api mpj java -cp "${path:+$path:}." \
  ${options[@]+"${options[@]}"} "$@"
