#!/bin/sh
# Adds the Doorsmith in this folder to your desktop's menu. Run it again if you move the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/icons/hicolor/256x256/apps"
cp "$here/doorsmith.png" "$data/icons/hicolor/256x256/apps/"
{
    grep -v '^Exec=' "$here/doorsmith.desktop"
    printf 'Exec="%s/doorsmith" edit %%f\n' "$here"
} >"$data/applications/doorsmith.desktop"
echo "Added Doorsmith to the menu."
