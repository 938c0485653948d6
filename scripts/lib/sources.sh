# shellcheck shell=bash
# The files that the formatters and linters look at, one a line. Call these from the top of the checkout.

project_files() {
    find . \( -name .git -o -name .deps -o -name target -o -name node_modules \) -prune -o -type f "$@" -print | sort
}

c_sources() {
    project_files -path '*/src/*' \( -name '*.c' -o -name '*.h' -o -name '*.cpp' -o -name '*.cu' \)
}

shell_scripts() {
    project_files | xargs -d '\n' awk '
        FILENAME ~ /\.sh$/ || /^#!.*[\/ ](ba)?sh( |$)/ { print FILENAME }
        { nextfile }'
}
