//! The functions of `page.js`, which documents them.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen(module = "/src/platform/browser/page.js")]
extern "C" {
    #[wasm_bindgen(js_name = createCanvas)]
    pub(crate) fn create_canvas(fixed_size: Option<Vec<u32>>) -> HtmlCanvasElement;

    #[wasm_bindgen(js_name = takeContextLoss)]
    pub(crate) fn take_context_loss() -> bool;

    #[wasm_bindgen(js_name = setTitle)]
    pub(crate) fn set_title(title: &str);

    #[wasm_bindgen(js_name = setIcon)]
    pub(crate) fn set_icon(png: Option<Vec<u8>>);

    #[wasm_bindgen(js_name = setFullscreen)]
    pub(crate) fn set_fullscreen(is_on: bool);

    #[wasm_bindgen(js_name = wantsFullscreen)]
    pub(crate) fn wants_fullscreen() -> bool;

    #[wasm_bindgen(js_name = setCursor)]
    pub(crate) fn set_cursor(is_visible: bool, is_captured: bool);

    #[cfg(feature = "gamepads")]
    #[wasm_bindgen(js_name = keepScreenAwake)]
    pub(crate) fn keep_screen_awake();

    #[cfg(feature = "audio")]
    #[wasm_bindgen(js_name = allowsSound)]
    pub(crate) fn allows_sound() -> bool;

    #[wasm_bindgen(js_name = queryPairs)]
    pub(crate) fn query_pairs() -> Vec<String>;

    #[wasm_bindgen(js_name = notePlaying)]
    pub(crate) fn note_playing();

    #[wasm_bindgen(js_name = showNotice)]
    pub(crate) fn show_notice(text: &str);

    #[wasm_bindgen(js_name = showEnd)]
    pub(crate) fn show_end(offers_restart: bool);

    #[wasm_bindgen(js_name = showFailure)]
    pub(crate) fn show_failure(text: &str);

    #[cfg(feature = "audio")]
    #[wasm_bindgen(js_name = hasFailed)]
    pub(crate) fn has_failed() -> bool;
}
