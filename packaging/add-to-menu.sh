#!/bin/sh
# Adds the unpacked bundle, where it lies now, to this user's application menu.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
{
  grep -v -e '^Exec=' -e '^Icon=' "$here/graphrag-explorer.desktop"
  printf 'Exec="%s/graphrag-explorer"\nIcon=%s/graphrag-explorer.png\n' "$here" "$here"
} >"$menu/graphrag-explorer.desktop"
echo "Added $menu/graphrag-explorer.desktop"
