//! The page's files. A release build holds them, and a debug build reads them from the sources.

use std::borrow::Cow;

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "src/web"]
#[include = "board/*"]
#[include = "board.js"]
#[exclude = "*.d.ts"]
struct Files;

/// The media type and the content of the file at `path` in an address.
pub(super) fn find(path: &str) -> Option<(&'static str, Cow<'static, [u8]>)> {
    let name = match path {
        "/" => "board/index.html".to_owned(),
        "/board.js" => "board.js".to_owned(),
        _ => format!("board{path}"),
    };
    // On the disk, a path with `..` in it would lead to files that are not the page's.
    let listed = Files::iter().find(|listed| *listed == name)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json" | "webmanifest") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    };
    Some((media_type, Files::get(&listed)?.data))
}
