# shellcheck shell=bash disable=SC2154
# Lays the payload out as it lies under /usr, or in the portable folder. Sourced by build.

# shellcheck source=dist/launch.sh
source "$root/dist/launch.sh"
# shellcheck source=dist/archives.sh
source "$root/dist/archives.sh"

# The last commit's, so that building again gives the same.
released=$(git -C "$root" log -1 --format=%ct 2>/dev/null || date +%s)

# Prints a template with its @NAMES@ filled in. More can be given as NAME VALUE.
fill() {
  local text
  text=$(<"$1")
  set -- VERSION "$version" DAY "$(date -u -d "@$released" +%F)" "${@:2}"
  while (($# > 0)); do
    text=${text//@$1@/"$2"}
    shift 2
  done
  printf '%s\n' "$text"
}

lay_out() {
  local tree=$1 share=$1/share icon size
  mkdir -p "$tree/lib/coffer" "$share"/{doc/coffer,man,metainfo,bash-completion/completions} \
    "$share"/{zsh/site-functions,fish/vendor_completions.d}
  mv "$work"/payload/{app,runtime} "$tree/lib/coffer"
  install -m 755 "$root/dist/await-java" "$tree/lib/coffer/app"
  install -m 644 "$root"/dist/{client.options,launch.sh} "$tree/lib/coffer/app"
  install -D -m 755 "$here/coffer" "$tree/bin/coffer"
  trim_runtime "$tree/lib/coffer/runtime"
  archive_classes "$tree/lib/coffer"
  # Otherwise a vault that stays unlocked through an upgrade would need the old runtime's helper to unmount.
  echo -Djdk.lang.Process.launchMechanism=FORK >>"$tree/lib/coffer/app/jvm.options"

  install -D -m 644 "$root/dist/coffer.desktop" "$share/applications/coffer.desktop"
  install -D -m 644 "$root/dist/coffer.mime.xml" "$share/mime/packages/coffer.xml"
  install -D -m 644 "$root/dist/coffer@.service" "$tree/lib/systemd/system/coffer@.service"
  install -D -m 644 "$root/dist/coffer.svg" "$share/icons/hicolor/scalable/apps/coffer.svg"
  for icon in "$work"/payload/icons/*.png; do
    size=$(basename "$icon" .png)
    install -D -m 644 "$icon" "$share/icons/hicolor/${size}x$size/apps/coffer.png"
  done
  fill "$root/dist/coffer.metainfo.xml" >"$share/metainfo/app.coffer.Coffer.metainfo.xml"

  mv "$work/payload/man" "$share/man/man1"
  gzip -9n "$share"/man/man1/*
  mv "$tree/lib/coffer/app/LICENSES.txt" "$share/doc/coffer"
  cp -R "$root"/docs/* "$share/doc/coffer"
  "$tree/bin/coffer" completion bash >"$share/bash-completion/completions/coffer"
  "$tree/bin/coffer" completion zsh >"$share/zsh/site-functions/_coffer"
  "$tree/bin/coffer" completion fish >"$share/fish/vendor_completions.d/coffer.fish"
  chmod -R u+w,go-w,a+rX "$tree"
}

trim_runtime() {
  chmod -R u+w "$1"
  find "$1/bin" -type f ! -name java -delete
  rm -f "$1/lib/jexec"
  find "$1" -name '*.so' -exec chmod 644 {} + -exec strip --strip-unneeded {} +
  strip "$1/bin/java" "$1/lib/jspawnhelper"
}

# The commands' archive takes the place of the runtime's own, so that a daemon finds it without being told.
archive_classes() {
  local jdk=$1/runtime app=$1/app
  # An archive is tied to its jars' times, of which a package keeps whole seconds.
  touch -d "@$released" "$app/coffer.jar" "$app"/lib/*
  archive_commands "$app"
  archive_unlock "$app"
  touch -c -d "@$((released + 1))" "$app"/{client,daemon}.aot
  mv "$app/commands.jsa" "$jdk/lib/server/classes.jsa" || fail "the trimmed runtime could not run Coffer."
  if has_display; then archive_window "$app"; fi
  rm -f "$app/window.tried"
}
