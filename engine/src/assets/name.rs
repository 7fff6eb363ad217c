//! The names of assets: paths with forward slashes, from the root of a source.

use unicode_normalization::UnicodeNormalization;

/// The prefix of a path that starts at the root of the game's assets, wherever the file that contains the path is.
pub(super) const FROM_TOP: &str = "assets://";

/// Whether a name starts at the root of the disk, and not at the root of a source.
pub(super) fn is_absolute(name: &str) -> bool {
    name.starts_with('/') || name.get(1..3) == Some(":/")
}

/// Returns the name that `path` stands for in the file called `from`, with no `.` and as few `..` as possible.
pub(super) fn resolve(from: &str, path: &str) -> String {
    let (from, path) = path.strip_prefix(FROM_TOP).map_or((from, path), |rest| ("", rest));
    let path = path.replace('\\', "/");
    let folder = from.rfind('/').filter(|_| !is_absolute(&path)).map_or("", |slash| &from[..=slash]);
    let whole = [folder, &path].concat();

    let mut parts = Vec::new();
    for part in whole.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            part => parts.push(part),
        }
    }

    // A network share starts with two slashes.
    let root = whole.len() - whole.trim_start_matches('/').len();
    "/".repeat(root.min(2)) + &parts.join("/")
}

/// Whether Windows or macOS would treat two names as the same. They ignore case, and how an accent is encoded.
pub(super) fn are_alike(one: &str, other: &str) -> bool {
    one.nfd().flat_map(char::to_lowercase).eq(other.nfd().flat_map(char::to_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_taken_from_the_folder_of_the_file_that_gives_it() {
        let cases = [
            ("", "./a//b.png", "a/b.png"),
            ("maps/one.tmx", r"..\art\tiles.png", "art/tiles.png"),
            ("one.tmx", "../../x.png", "../../x.png"),
            ("/saves/one.ron", "assets://art/x.png", "art/x.png"),
            ("/game/maps/one.tmx", "../x.png", "/game/x.png"),
            ("maps/one.tmx", r"C:\art\x.png", "C:/art/x.png"),
        ];
        for (from, path, name) in cases {
            assert_eq!(resolve(from, path), name);
        }
    }
}
