# shellcheck shell=bash
# Finds, and where it may installs, what building and running Coffer takes. Sourced by dist/coffer and tests/run.

fail() {
  echo "coffer: $*" >&2
  exit 1
}

# Says what is being done, runs the command, and shows its output only if it fails.
quietly() {
  local output
  echo "coffer: $1" >&2
  output=$("${@:2}" 2>&1 </dev/null) && return
  printf '%s\n' "$output" >&2
  return 1
}

# Sets jdk to the first of these homes that holds a JDK 25 or newer.
pick_jdk() {
  local home line
  for home; do
    [[ -x $home/bin/javac && -r $home/release ]] || continue
    while read -r line; do
      if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)); then
        # shellcheck disable=SC2034
        jdk=$home
        return 0
      fi
    done <"$home/release"
  done
  return 1
}

# The default java may be older. The usual places need no other process, which every command would wait for.
find_jdk() {
  local javac
  pick_jdk "${JAVA_HOME:-}" /usr/lib/jvm/*25* && return
  javac=$(command -v javac) && javac=$(readlink -f "$javac")
  pick_jdk "${javac%/bin/javac}" /usr/lib/jvm/* /opt/*jdk* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*
}

package_manager() {
  local manager
  for manager in apt-get dnf pacman zypper brew; do
    if command -v "$manager" >/dev/null; then
      echo "$manager"
      return
    fi
  done
}

# Prints what this system's package manager calls jdk, maven or fuse.
packages_for() {
  case $(package_manager):$1 in
    apt-get:jdk) echo openjdk-25-jdk ;;
    dnf:jdk | zypper:jdk) echo java-25-openjdk-devel ;;
    pacman:jdk) echo jdk-openjdk ;;
    brew:jdk) echo openjdk ;;
    apt-get:fuse | zypper:fuse) echo fuse3 libfuse2 ;;
    dnf:fuse) echo fuse fuse-libs ;;
    pacman:fuse) echo fuse2 ;;
    *) echo "$1" ;;
  esac
}

# Installs packages as root, through a sudo that needs no password, or with Homebrew. Otherwise it says what to run.
install_packages() {
  local manager command as_root=()
  manager=$(package_manager)
  case $manager in
    apt-get) command=(apt-get install -y -qq --no-install-recommends "$@") ;;
    dnf | zypper) command=("$manager" install -y "$@") ;;
    pacman) command=(pacman -S --needed --noconfirm "$@") ;;
    brew) command=(brew install "$@") ;;
    *)
      echo "coffer: install these with your package manager: $*" >&2
      return 1
      ;;
  esac
  if [[ $manager != brew ]] && ((EUID != 0)); then
    if ! sudo -n true 2>/dev/null; then
      echo "coffer: something is missing. Install it with: sudo ${command[*]}" >&2
      return 1
    fi
    as_root=(sudo -n)
  fi
  if [[ $manager == apt-get && -z ${lists_updated:-} ]]; then
    lists_updated=yes
    quietly "updating the list of packages" ${as_root[@]+"${as_root[@]}"} apt-get update -qq || true
  fi
  quietly "installing $*" ${as_root[@]+"${as_root[@]}"} env DEBIAN_FRONTEND=noninteractive "${command[@]}"
}

install_for() {
  local packages
  read -ra packages <<<"$(packages_for "$1")"
  install_packages "${packages[@]}"
}

# Sets jdk.
need_jdk() {
  find_jdk && return
  install_for jdk || true
  find_jdk || fail "Coffer needs a JDK 25 or newer. Install one, such as Eclipse Temurin 25, and set JAVA_HOME to it."
}

need_maven() {
  command -v mvn >/dev/null || install_for maven || fail "Coffer needs Maven 3.8 or newer to build. Install it."
}

# Takes a program, and the package that has it.
need_program() {
  command -v "$1" >/dev/null || install_packages "$2" || fail "this needs $1. Install it."
}

has_library() {
  PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | grep -F "$1" >/dev/null
}

# Going without FUSE is no reason to stop: most commands do not need it, and unlock says what is missing.
want_fuse() {
  [[ $OSTYPE == linux* ]] || return 0
  if ! has_library libfuse.so.2 || ! command -v fusermount >/dev/null; then
    install_for fuse || true
  fi
}
