//! Paths for [`crate::ui::icon`].

pub const ALERT: &str = "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 5.2v3.2M8 10.7v.1";
pub const AWAKE: &str = "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 7a1 1 0 1 0 0 2 1 1 0 0 0 0-2z";
pub const BACK: &str = "M13 8H3M7 4L3 8l4 4";
pub const BRANCH: &str =
    "M1.5 6.5h3v3h-3zM11.5 2.5h3v3h-3zM11.5 10.5h3v3h-3zM4.5 8H8M11.5 4H9.5Q8 4 8 5.5v5Q8 12 9.5 12h2";
pub const BRIEF: &str = "M4 2.5h5.5L12.5 5.5v8H4zM6.3 8h3.9M6.3 10.7h3.9";
pub const CLOCK: &str = "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 5v3l2 1.3";
pub const CODE: &str = "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5";
pub const COLUMNS: &str = "M2.5 3h4.2v10H2.5zM9.3 3h4.2v10H9.3z";
pub const CROSS: &str = "M4 4l8 8M12 4l-8 8";
pub const DONE: &str = "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM5.6 8.2l1.7 1.7 3.1-3.5";
pub const DOWNLOAD: &str = "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10";
pub const FIT: &str = "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10";
pub const FLAG: &str = "M4 14V2.5h8.5L10.5 5.7l2 3.3H4";
pub const FOLD: &str = "M5 3l3 3 3-3M5 13l3-3 3 3";
pub const LIST: &str = "M2.5 4h11M5.5 8h8M5.5 12h8";
pub const MINUS: &str = "M3.5 8h9";
pub const MOON: &str = "M13.3 9.6A5.5 5.5 0 0 1 6.4 2.7 5.6 5.6 0 1 0 13.3 9.6z";
pub const PENCIL: &str = "M10.7 2.7l2.6 2.6-7.3 7.3-3.3.7.7-3.3z";
pub const PLAY: &str = "M5 3.2v9.6L12.7 8z";
pub const PLUS: &str = "M3.5 8h9M8 3.5v9";
pub const REFRESH: &str = "M13 8a5 5 0 1 1-1.6-3.7M12 2v2.8H9.2";
pub const SEARCH: &str = "M7.2 2.5a4.7 4.7 0 1 0 0 9.4 4.7 4.7 0 0 0 0-9.4zM10.7 10.7l2.8 2.8";
pub const SEND: &str = "M8 13V3M4 7l4-4 4 4";
pub const SPINNER: &str = "M8 2.5A5.5 5.5 0 1 1 2.5 8";
pub const STOP: &str = "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM6.5 6.5h3v3h-3zM7.5 7.5h1v1h-1z";
pub const TRASH: &str = "M3 4.5h10M6.3 4.5V2.8h3.4v1.7M4.4 4.5l.5 8.7h6.2l.5-8.7";
pub const UNFOLD: &str = "M5 6l3-3 3 3M5 10l3 3 3-3";
