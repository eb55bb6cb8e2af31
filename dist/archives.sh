# shellcheck shell=bash disable=SC2154
# Makes the class-data archives that shorten each start. Sourced by dist/coffer and the Linux installers, which set
# $jdk and $root, after launch.sh.
# Nothing here can fail a build: the JVM starts without an archive that is missing or does not match.

has_display() {
  [[ $OSTYPE != linux* || -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]
}

# Runs a command in the throwaway home $stage.
at_home() {
  env -u COFFER_PASSWORD_FILE HOME="$stage" COFFER_HOME="$stage/settings" COFFER_PASSWORD=rehearsal LC_ALL=C.UTF-8 "$@"
}

# Runs the build $app, and notes the classes that it loads.
rehearse() {
  at_home "$jdk/bin/java" "@$root/dist/jvm.options" "-XX:DumpLoadedClassList=$stage/$RANDOM.classes" \
    -Dcoffer.rehearsal=true -cp "$class_path" app.coffer.Main "$@"
}

# Each list numbers its classes anew, and only those from the class path and the JDK can go in.
dump_archive() {
  sed -e '/ source: /d' -e 's/ id: [0-9]*$//' "$stage"/*.classes | awk '!seen[$0]++' >"$stage/list"
  "$jdk/bin/java" "@$root/dist/jvm.options" -Xshare:dump "-XX:SharedClassListFile=$stage/list" \
    "-XX:SharedArchiveFile=$app/$1.new" -cp "$class_path" && mv -f "$app/$1.new" "$app/$1"
}

# For the command line and the daemon. The mount point of the unlocks is not empty, so they stop just short of mounting.
archive_commands() {
  local app=$1 stage driver class_path window_class_path
  find_jars
  stage=$(mktemp -d) || return 0
  {
    echo rehearsal >"$stage/password"
    rehearse create --kdf-cost 10 "$stage/vault" && rehearse import "$stage/vault" "$root/LICENSE"
    rehearse ls --json --password-file "$stage/password" "$stage/vault"
    for driver in native fuse; do rehearse unlock --foreground --via "$driver" "$stage/vault" "$stage/settings"; done
    rehearse run --via native "$stage/vault" "$stage/drive" -- true
    dump_archive commands.jsa
  } </dev/null >/dev/null 2>&1 || true
  # This also runs on macOS, and --one-file-system is GNU's.
  find "$stage" -xdev -delete || true
}

# For the two processes of an unlock, the client and the daemon: their classes ready linked. The daemon's cache also names
# the methods that a drive uses, so that those are compiled at once and cheaply. Ciphers are left out, since they need the
# optimising compiler. It needs a real mount.
# The JVM would use these caches with a changed jar too, so whoever starts it compares their times.
archive_unlock() {
  local app=$1 stage process class_path window_class_path
  find_jars
  [[ $OSTYPE == linux* && -w /dev/fuse ]] || return 0
  stage=$(mktemp -d) || return 0
  local java=("$jdk/bin/java" "@$root/dist/jvm.options" -cp "$class_path")
  {
    cat "$root/dist/jvm.options" - >"$stage/daemon.options" <<END
-XX:AOTMode=record "-XX:AOTConfiguration=$stage/daemon.profile" -XX:TieredStopAtLevel=3
-XX:CompileCommand=exclude,org.bouncycastle.*::* -XX:CompileCommand=exclude,com.sun.crypto.*::*
END
    rehearse create --kdf-cost 10 "$stage/vault" && rehearse import "$stage/vault" "$root/LICENSE"
    at_home timeout 120 "${java[@]}" "@$root/dist/client.options" "-Dcoffer.jvm.options=$stage/daemon.options" \
      -XX:AOTMode=record "-XX:AOTConfiguration=$stage/client.profile" app.coffer.Main \
      run --via native "$stage/vault" "$stage/drive" -- timeout 60 "$root/dist/exercise" "$root/src" "$stage/drive" ||
      rehearse lock --force "$stage/vault" || "$(command -v fusermount3 || echo fusermount)" -uz "$stage/drive"
    for process in client daemon; do
      # Cached machine code would be tied to this processor.
      "${java[@]}" -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:AOTMode=create \
        "-XX:AOTConfiguration=$stage/$process.profile" "-XX:AOTCache=$stage/$process.aot" && mv "$stage/$process.aot" "$app"
    done
  } </dev/null >/dev/null 2>&1 || true
  rm -rf --one-file-system "$stage"
}

# It needs a display, but shows nothing there.
archive_window() {
  local app=$1 stage class_path window_class_path
  find_jars
  class_path=$window_class_path
  stage=$(mktemp -d) || return 0
  {
    touch "$app/window.tried"
    rehearse create --kdf-cost 10 "$stage/vault" && rm "$stage"/*.classes && rehearse && dump_archive window.jsa
  } </dev/null >/dev/null 2>&1 || true
  rm -rf "$stage"
}
