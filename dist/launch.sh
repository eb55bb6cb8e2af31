# shellcheck shell=bash disable=SC2154
# Starts the build $app on the runtime $jdk. Sourced by dist/coffer and the installed launcher for Linux, which lie at $self.

scripts=${BASH_SOURCE[0]%/*}

# Sets class_path and window_class_path, sorted as the class-data archives expect. Java's own wildcard takes the order of
# the disk. Only the window gets its libraries, because the JDK opens every jar when a process starts another or exits.
find_jars() {
  local LC_ALL=C jar for_window=
  class_path=$app/coffer.jar
  for jar in "$app"/lib/*.jar; do
    case ${jar##*/} in
      javafx-* | atlantafx-* | ikonli-* | commonmark-*) for_window+=:$jar ;;
      *) class_path+=:$jar ;;
    esac
  done
  window_class_path=$class_path$for_window
}

is_for_window() {
  [[ $# == 0 || ($# == 1 && $1 == *.cryptomator) ]]
}

launch() {
  local options=("@$app/jvm.options" "-Dcoffer.jvm.options=$app/jvm.options") window=

  # Under another locale the JVM destroys arguments and file names outside ASCII. Programs that Coffer starts get the
  # user's own back.
  if [[ $OSTYPE == linux* ]]; then
    export COFFER_USER_LC_ALL=${LC_ALL:-}
    export LC_ALL=C.UTF-8
  fi

  find_jars
  if [[ " $* " == *" --foreground "* && $app/daemon.aot -nt $app/coffer.jar ]]; then
    options+=("-XX:AOTCache=$app/daemon.aot")
  elif [[ ${1:-} =~ ^(unlock|lock|run)$ && $app/client.aot -nt $app/coffer.jar ]]; then
    options+=("-XX:AOTCache=$app/client.aot" "@$scripts/client.options")
  elif is_for_window "$@" && [[ -e $app/window.jsa ]]; then
    options+=("-XX:SharedArchiveFile=$app/window.jsa")
  elif [[ -e $app/commands.jsa ]]; then
    options+=("-XX:SharedArchiveFile=$app/commands.jsa")
  fi
  if is_for_window "$@"; then
    window=yes
    options+=("@$scripts/window.options" "-Dcoffer.launcher=$self" "-Dcoffer.worker.class.path=$class_path")
    class_path=$window_class_path
  fi

  exec "$jdk/bin/java" "${options[@]}" \
    -Dcoffer.exit.pipe=>(unset COFFER_PASSWORD && cd / && exec "$scripts/await-java" ${window:+"$window"} >/dev/null) \
    -cp "$class_path" app.coffer.Main "$@"
}
