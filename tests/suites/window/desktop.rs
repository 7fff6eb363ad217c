//! A private X server, and a game in a window on it.
//!
//! For Wayland, the window is a compositor's, and the game fills that. Keys and pictures then pass through the compositor.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use fanlight::prelude::*;
use tempfile::TempDir;
use x11rb::{
    connection::Connection,
    protocol::xproto::{
        AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, ImageFormat, InputFocus,
        PropMode,
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use super::compositor;
use crate::programs::command;

/// The kind of display that a game is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum System {
    /// X11, with this back end of wgpu.
    X11(&'static str),
    /// Wayland at this scale factor, with Vulkan.
    Wayland(u32),
}

/// Makes a test for each system from a function that takes a [`System`].
macro_rules! on_every_system {
    ($name:ident) => {
        mod $name {
            use crate::window::desktop::System;

            #[test]
            fn on_x11() {
                super::$name(System::X11("vulkan"));
            }

            #[test]
            fn on_wayland_at_scale_1() {
                super::$name(System::Wayland(1));
            }

            #[test]
            fn on_wayland_at_scale_2() {
                super::$name(System::Wayland(2));
            }
        }
    };
}
pub(super) use on_every_system;

/// Ends its process when a test does, passed or failed.
pub(super) struct Running(pub(super) Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(super) struct Desktop {
    game: Running,
    pub(super) connection: RustConnection,
    compositor: Option<Running>,
    server: Running,
    pub(super) display: String,
    /// The one that is looked at.
    pub(super) window: u32,
    pub(super) folder: TempDir,
}

impl Desktop {
    pub(super) fn start(program: &str, flags: &str, system: System) -> Self {
        Self::start_with(program, flags, system, |_, _, _| {})
    }

    /// `prepare` has the game's command, its folder and the display's name, before the game starts.
    pub(super) fn start_with(
        program: &str,
        flags: &str,
        system: System,
        prepare: impl FnOnce(&mut Command, &Path, &str),
    ) -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1000x700x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Running(server.expect("the window suite needs Xvfb; tests/run installs it"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        let (connection, _) = x11rb::connect(Some(&display)).unwrap();

        let folder = tempfile::tempdir().unwrap();
        let mut game = command(program, folder.path(), flags);
        let compositor = match system {
            System::X11(backend) => {
                game.env("DISPLAY", &display).env("WGPU_BACKEND", backend);
                None
            }
            System::Wayland(scale) => {
                game.env("WAYLAND_DISPLAY", compositor::SOCKET).env("WGPU_BACKEND", "vulkan");
                let settings = format!("default_border none\nseat * hide_cursor 100\noutput * scale {scale}");
                Some(compositor::start(folder.path(), &settings, Some(&display)))
            }
        };
        game.stdout(Stdio::piped());
        // ALSA then finds no device, on any machine, until a test writes that file.
        game.env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf"))
            .stderr(File::create(folder.path().join("log")).unwrap());
        prepare(&mut game, folder.path(), &display);
        let game = Running(game.spawn().unwrap());
        let mut desktop = Self { game, connection, compositor, server, display, window: 0, folder };
        desktop.wait_until("a window opens", |desktop| {
            desktop.windows().first().map(|&window| desktop.window = window).is_some()
        });
        if desktop.compositor.is_some() {
            // The compositor decides the size, so it is given the size that the game asks for.
            let size =
                flags.split_whitespace().skip_while(|&flag| flag != "--size").nth(1).unwrap_or("640x360");
            desktop.xdotool(&format!("windowsize --sync WINDOW {}", size.replace('x', " ")));
            desktop.wait_until("the game's window opens", |it| {
                it.ask_compositor("-t get_tree").contains("xdg_shell")
            });
        }

        desktop.xdotool("windowfocus --sync WINDOW");
        desktop
    }

    pub(super) fn ask_compositor(&self, request: &str) -> String {
        compositor::ask(self.folder.path(), request)
    }

    /// Hides the window, and shows it again.
    pub(super) fn hide_and_show(&self) {
        if self.compositor.is_some() {
            self.ask_compositor("workspace 2");
            thread::sleep(Duration::from_millis(300));
            self.ask_compositor("workspace 1");
        } else {
            self.xdotool(
                "windowunmap --sync WINDOW sleep 0.3 windowmap --sync WINDOW windowfocus --sync WINDOW",
            );
        }
    }

    /// The game's, in the order they were opened.
    pub(super) fn windows(&self) -> Vec<u32> {
        if self.compositor.is_some() {
            // The compositor's window has no name, and is the only one.
            return self
                .connection
                .query_tree(self.connection.setup().roots[0].root)
                .unwrap()
                .reply()
                .unwrap()
                .children;
        }

        let found = self.xdotool("search --onlyvisible --name .");
        let mut windows: Vec<_> = found.lines().map(|line| line.parse().unwrap()).collect();
        windows.sort_unstable();
        windows
    }

    /// Returns the text that the game has written to standard error.
    pub(super) fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// `WINDOW` in the command stands for the game's.
    pub(super) fn xdotool(&self, command: &str) -> String {
        let command = command.replace("WINDOW", &self.window.to_string());
        let output = Command::new("xdotool").args(command.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("the window suite needs xdotool; tests/run installs it").stdout)
            .unwrap()
    }

    /// Returns a screenshot of the window.
    pub(super) fn picture(&self) -> Image {
        let shape = self.connection.get_geometry(self.window).unwrap().reply().unwrap();
        let request = self.connection.get_image(
            ImageFormat::Z_PIXMAP,
            self.window,
            0,
            0,
            shape.width,
            shape.height,
            !0,
        );
        let bytes = request.unwrap().reply().unwrap().data;
        let mut pixels = bytes.chunks(4).map(|bgr| Color::rgb(bgr[2], bgr[1], bgr[0]));
        Image::from_fn(uvec2(shape.width.into(), shape.height.into()), |_, _| pixels.next().unwrap()).unwrap()
    }

    #[track_caller]
    pub(super) fn wait_until(&mut self, what: &str, mut happened: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let ended = self.game.0.try_wait().unwrap();
            if happened(self) {
                return;
            }
            assert!(ended.is_none(), "the game ended with {ended:?} before {what}: {}", self.log());
            assert!(Instant::now() < deadline, "gave up waiting until {what}\n{}", self.status());
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Waits until the rig's status has this text.
    #[track_caller]
    pub(super) fn wait_for_status(&mut self, text: &str) {
        self.wait_until(&format!("the status has {text:?}"), |desktop| desktop.status().contains(text));
    }

    /// Returns the status that the test game last wrote.
    pub(super) fn status(&self) -> String {
        fs::read_to_string(self.folder.path().join("status")).unwrap_or_default()
    }

    /// The game's process.
    pub(super) fn process(&self) -> u32 {
        self.game.0.id()
    }

    fn atom(&self, name: &str) -> u32 {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    pub(super) fn resize(&self, size: UVec2) {
        let request = ConfigureWindowAux::new().width(size.x).height(size.y);
        self.connection.configure_window(self.window, &request).unwrap().check().unwrap();
    }

    /// Does what a window manager does to minimize the window, or to restore it.
    pub(super) fn set_minimized(&self, is_minimized: bool) {
        let name = self.atom("_NET_WM_STATE");
        let states = Vec::from_iter(is_minimized.then(|| self.atom("_NET_WM_STATE_HIDDEN")));
        self.connection
            .change_property32(PropMode::REPLACE, self.window, name, AtomEnum::ATOM, &states)
            .unwrap()
            .check()
            .unwrap();
        self.xdotool(if is_minimized { "windowunmap --sync WINDOW" } else { "windowmap --sync WINDOW" });
    }

    /// Does what a window manager's close button does.
    pub(super) fn click_close(&self) {
        if self.compositor.is_some() {
            self.ask_compositor("[shell=xdg_shell] kill");
            return;
        }
        let atom = |name| self.atom(name);
        let event = ClientMessageEvent::new(
            32,
            self.window,
            atom("WM_PROTOCOLS"),
            [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0],
        );
        self.connection.send_event(false, self.window, EventMask::NO_EVENT, event).unwrap();
        self.connection.flush().unwrap();
    }

    /// Ends the X server or the compositor with no warning.
    pub(super) fn kill_server(&mut self) {
        self.compositor.as_mut().unwrap_or(&mut self.server).0.kill().unwrap();
    }

    /// Gives the focus to no window.
    pub(super) fn blur(&self) {
        if self.compositor.is_some() {
            self.ask_compositor("focus parent");
            return;
        }
        self.connection
            .set_input_focus(InputFocus::NONE, x11rb::NONE, x11rb::CURRENT_TIME)
            .unwrap()
            .check()
            .unwrap();
    }

    /// Waits for a clean exit, and returns what the game printed.
    pub(super) fn finish(&mut self) -> String {
        self.finish_with(0)
    }

    /// Waits for the game to exit with this code, and returns its log.
    pub(super) fn finish_with(&mut self, code: i32) -> String {
        self.wait_until("it exits", |desktop| desktop.game.0.try_wait().unwrap().is_some());
        assert_eq!(self.game.0.wait().unwrap().code(), Some(code), "{}", self.log());
        let mut printed = String::new();
        self.game.0.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        printed
    }
}
