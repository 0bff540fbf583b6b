# shellcheck shell=bash
# Sourced by bin/test, in the project's folder. It installs what the tests need.

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif [[ -t 0 ]]; then
    sudo "$@"
  else
    sudo --non-interactive "$@"
  fi
}

# Debian starts what it installs, now and at every boot. Tests start their own, in namespaces.
install_without_daemons() {
  local policy=/usr/sbin/policy-rc.d is_ours='' status=0 before script
  before=$(printf '%s\n' /etc/init.d/*)
  if [[ ! -e $policy ]]; then
    is_ours=yes
    printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin $policy || return
  fi
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null || status=$?
  [[ -z $is_ours ]] || as_root rm $policy
  for script in /etc/init.d/{ssh,munge,slurmd,slurmctld}; do
    if [[ -e $script ]] && ! grep -qxF "$script" <<<"$before"; then
      as_root update-rc.d "${script##*/}" disable
    fi
  done
  return $status
}

# Says why on standard output if it fails, as do the functions that use it.
install_packages() {
  local package missing=()
  if ! command -v apt-get >/dev/null; then
    echo "this system has no apt-get to install $*"
    return 1
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "bin/test: installing ${missing[*]}" >&2
  if ! { as_root apt-get update -qq && install_without_daemons "${missing[@]}"; } >&2; then
    echo "apt-get could not install ${missing[*]}"
    return 1
  fi
}

install_shellcheck() {
  command -v shellcheck >/dev/null || install_packages shellcheck
}

install_chromium() {
  command -v chromium >/dev/null || install_packages chromium fonts-dejavu-core
}

install_guest() {
  install_packages qemu-system-x86 busybox-static cpio kmod iproute2 libibverbs1 ibverbs-providers ||
    return
  # The guest runs this machine's programs, on a kernel for x86-64.
  if [[ $(uname -m) != x86_64 ]] || ! tools/with-soft-roce --prepare >&2; then
    echo "Debian's kernel for x86-64 could not be made into a guest"
    return 1
  fi
}

install_conda_ucx() {
  if ! tools/with-conda-ucx true >&2; then
    echo "micromamba is not on the PATH, or could not install UCX 1.22 from conda-forge"
    return 1
  fi
}

install_hosts() {
  install_packages iproute2 nftables openssh-server openssh-client procps || return
  if ! tools/with-hosts 1 ssh host1 true </dev/null >&2; then
    echo "tools/with-hosts could not make network namespaces"
    return 1
  fi
}

install_slurm() {
  if [[ -n ${WITHOUT_HOSTS:-} ]] || ((EUID != 0)); then
    echo "Slurm's daemons need root and network namespaces"
    return 1
  fi
  install_packages slurmd slurmctld slurm-client munge
}

# Tests call mpiexec.hydra and mpicc.mpich by these names, so the plain ones keep their meaning.
install_mpich() {
  local name choice choices
  choices=$(update-alternatives --get-selections 2>/dev/null | grep -E '^(mpi|mpirun) ')
  install_packages mpich libmpich-dev || return
  while read -r name _ choice; do
    if [[ -n $name && $(readlink "/etc/alternatives/$name") != "$choice" ]]; then
      as_root update-alternatives --set "$name" "$choice" >&2
    fi
  done <<<"$choices"
}

skipped=()

# Takes a name, the tests that depend on it, and the command that installs it. If that fails, the
# variable WITHOUT_name holds the reason, which makes those tests skip themselves.
provide() {
  local variable=WITHOUT_$1 tests=$2 reason
  reason=${!variable:-}
  [[ -z $reason ]] && reason=$("${@:3}") && return
  if [[ ${CI:-} == true ]]; then
    echo "bin/test: with CI=true nothing is skipped, but $tests cannot run: $reason" >&2
    exit 1
  fi
  export "$variable=$reason"
  skipped+=("$tests: $reason")
}

report_skipped() {
  ((${#skipped[@]} == 0)) || printf 'bin/test: SKIPPED %s\n' "${skipped[@]}" >&2
}

provide_rdma_tools() {
  provide SOFT_ROCE 'the tests on a verbs device' install_guest
  provide HEADERS 'the checks against C headers' \
    install_packages gcc libc6-dev libibverbs-dev libucx-dev
  provide DEBIAN_UCX "the tests on Debian's UCX" install_packages libucx0
  provide CONDA_UCX 'the tests on UCX 1.22' install_conda_ucx
}

provide_cluster_tools() {
  provide HOSTS 'the tests across hosts' install_hosts
  provide SLURM 'the tests under Slurm' install_slurm
  provide MPICH 'the tests with MPICH' install_mpich
  provide MPJ 'the tests with MPJ Express' install_packages libmpj-java liblog4j1.2-java
}
