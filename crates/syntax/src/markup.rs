//! The HTML entities and tags that scrapers leave in a text.

use crate::boundary::Gap;
use crate::spelling::is_among;

/// In bytes. Looking no further keeps scanning linear.
const LONGEST_TAG: usize = 500;
const LONGEST_ENTITY: usize = 12;

const BLOCKS: &str = "br hr p div li ul ol dl dt dd tr td th table blockquote h1 h2 h3 h4 h5 h6";
const INLINE: &str = "a b i u s q em strong span font small big sub sup img mark code";

pub enum Markup {
    Entity(char),
    Tag(Role),
}

#[derive(Clone, Copy)]
pub struct Role {
    /// What a browser shows in its place.
    pub gap: Gap,
    /// Whether it belongs with what follows.
    pub opens: bool,
}

/// The entity or tag with which `text` starts, and its length in bytes.
pub fn at_start(text: &str) -> Option<(Markup, usize)> {
    let until = |last: u8, most: usize| text.bytes().take(most).position(|byte| byte == last);
    match text.as_bytes().first()? {
        // Text that was escaped twice has "&amp;quot;".
        b'&' if let Some(rest) = text.strip_prefix("&amp;")
            && let Some(end) = rest.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')
            && let Some(inner) = entity(&rest[..end]) =>
        {
            Some((inner, "&amp;".len() + end + 1))
        }
        b'&' => until(b';', LONGEST_ENTITY).and_then(|end| Some((entity(&text[1..end])?, end + 1))),
        b'<' => until(b'>', LONGEST_TAG).and_then(|end| Some((tag(&text[1..end])?, end + 1))),
        _ => None,
    }
}

fn entity(name: &str) -> Option<Markup> {
    let character = match name {
        "amp" => '&',
        "quot" | "ldquo" | "rdquo" | "laquo" | "raquo" => '"',
        "apos" | "lsquo" | "rsquo" => '\'',
        "ndash" | "mdash" => '-',
        "hellip" => '…',
        "pound" | "euro" | "yen" => '$',
        "nbsp" => ' ',
        _ if let Some(number) = name.strip_prefix('#') => {
            let hex = number.strip_prefix(['x', 'X']).map(|hex| u32::from_str_radix(hex, 16));
            char::from_u32(hex.unwrap_or_else(|| number.parse()).ok()?)?
        }
        _ if is_among(name.get(1..)?, "acute grave circ uml tilde cedil ring slash zlig caron") => {
            name.chars().next()?
        }
        _ if is_among(name, "lt gt deg copy reg trade bull middot times frac12 iexcl iquest") => {
            '*'
        }
        _ => return None,
    };
    let gap = if character == '\n' { Gap::Line } else { Gap::Space };
    let space = character.is_whitespace().then_some(Markup::Tag(Role { gap, opens: false }));
    space.or(Some(Markup::Entity(character)))
}

fn tag(inside: &str) -> Option<Markup> {
    let closes = inside.starts_with('/');
    let inside = &inside[usize::from(closes)..];
    let length = inside.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let (name, rest) = (inside[..length].to_ascii_lowercase(), &inside[length..]);
    // In "<a mile from the sea, and >", words stand where attributes would.
    let has_attributes = rest.starts_with(char::is_whitespace) && rest.contains('=');
    if rest.contains('<') || !has_attributes && !rest.trim_matches([' ', '/']).is_empty() {
        return None;
    }
    let gap = if is_among(&name, BLOCKS) {
        Gap::Paragraph
    } else {
        is_among(&name, INLINE).then_some(Gap::None)?
    };
    Some(Markup::Tag(Role { gap, opens: !closes && !is_among(&name, "br hr img") }))
}
