# shellcheck shell=bash
# Sourced by samples/run, tests/run and .ci/run: installs the system packages that they need.
#
# Each need is "what shows that it is there|Debian package|what it is", where the first is a command, a
# shared library or a file pattern. Checking for the thing itself works on any distribution.

BUILD_NEEDS=(
    "cc|gcc|a C compiler, for linking"
    "/usr/include/stdio.h|libc6-dev|the C library's development files"
    "pkg-config|pkg-config|a tool that finds C libraries"
    "/usr/include/alsa/asoundlib.h|libasound2-dev|ALSA's development files, for sound"
    "/usr/include/libudev.h|libudev-dev|udev's development files, for gamepads"
)
VULKAN_NEEDS=(
    "libvulkan.so.1|libvulkan1|the Vulkan loader"
    "/usr/share/vulkan/icd.d/*.json /etc/vulkan/icd.d/*.json|mesa-vulkan-drivers|a Vulkan driver"
)
GL_NEEDS=(
    "libEGL.so.1|libegl1|the EGL loader"
    "libEGL_mesa.so.0|libegl-mesa0|Mesa's EGL"
    "/usr/lib*/dri/swrast_dri.so /usr/lib/*/dri/swrast_dri.so|libgl1-mesa-dri|Mesa's OpenGL drivers"
)
X11_NEEDS=(
    "libX11-xcb.so.1|libx11-xcb1|Xlib"
    "libXcursor.so.1|libxcursor1|X cursors"
    "libXi.so.6|libxi6|X input"
    "libxkbcommon-x11.so.0|libxkbcommon-x11-0|X keyboard maps"
)
WAYLAND_NEEDS=(
    "libwayland-client.so.0|libwayland-client0|Wayland"
    "libwayland-egl.so.1|libwayland-egl1|OpenGL on Wayland"
    "libxkbcommon.so.0|libxkbcommon0|keyboard maps"
)
WINDOW_TEST_NEEDS=(
    "Xvfb|xvfb|a virtual X server"
    "xdotool|xdotool|a tool that presses keys"
    "setxkbmap|x11-xkb-utils|a tool that sets the keyboard layout"
    "sway|sway|a Wayland compositor"
)
BROWSER_TEST_NEEDS=(
    "chromium|chromium|a browser"
    "python3|python3|Python"
    "/usr/lib*/python3*/ensurepip|python3-venv|Python's virtual environments"
)
NETWORK_TEST_NEEDS=("ip|iproute2|a tool that sets up a network" "unshare|util-linux|a tool that makes a namespace")
CORPUS_TEST_NEEDS=("tmxrasterizer|tiled|Tiled's own renderer")
export BUILD_NEEDS VULKAN_NEEDS GL_NEEDS X11_NEEDS WAYLAND_NEEDS WINDOW_TEST_NEEDS BROWSER_TEST_NEEDS
export NETWORK_TEST_NEEDS CORPUS_TEST_NEEDS

is_present() {
    local evidence
    case $1 in
        /*) for evidence in $1; do [[ -e $evidence ]] && return 0; done; return 1 ;;
        lib*) grep -qF "$1 " <<<"$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)" ;;
        *) command -v "$1" >/dev/null ;;
    esac
}

# Usage: install_missing NEED...
install_missing() {
    if ! command -v cargo >/dev/null; then
        echo "error: cargo is not installed. Get Rust 1.95 or later from https://rustup.rs" >&2
        exit 1
    fi
    [[ $(uname -s) == Linux ]] || return 0

    local need evidence package purpose
    local -a packages=() lines=() as_root=()
    for need in "$@"; do
        IFS='|' read -r evidence package purpose <<<"$need"
        if ! is_present "$evidence"; then
            packages+=("$package")
            lines+=("  $package: $purpose")
        fi
    done
    ((${#packages[@]} > 0)) || return 0

    ((EUID == 0)) || as_root=(sudo)
    if ! command -v apt-get >/dev/null || { ((EUID != 0)) && ! command -v sudo >/dev/null; }; then
        printf '%s\n' "These seem to be missing, and cannot be installed from here. If what follows fails," \
            "install them with your package manager (the names are Debian's):" "${lines[@]}" >&2
        return 0
    fi
    printf '%s\n' "Installing missing system packages${as_root[*]:+ with sudo}:" "${lines[@]}" >&2
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2
}
