//! Abbreviations, and English contractions, in lower case.

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Abbreviations that always lead on to more of their sentence.
pub fn leads_on(word: &str) -> bool {
    is_among(
        word,
        "mr mrs ms messrs prof e.g eg i.e ie vs cf viz approx appx aprox incl esp mt \
         z.b d.h u.a bzw bspw evtl ggf inkl exkl zzgl sog vgl bzgl \
         sra srta sres dra dña avda ej mme mlle dott sig.ra bijv dhr mevr ул",
    )
}

/// Abbreviations only where a number follows, since most are words too.
pub fn precedes_number(word: &str) -> bool {
    is_among(
        word,
        "no nos nr rm rms apt ste fl flr bldg ext tel ref vol ca abt est pp fig rs \
         jan feb mar apr jun jul aug sep sept oct nov dec núm hab pág env",
    )
}

/// Abbreviations that may also be the last word of a sentence.
pub fn may_end_sentence(word: &str) -> bool {
    is_among(
        word,
        "etc ect st ave blvd rd dr hwy sq ft mi min mins hr hrs sec oz lb lbs inc ltd co corp \
         jr sr dept mgr asst intl apt bldg rm flr avg misc appt yr yrs wk pkg tues thurs thur fri \
         jan feb apr aug sep sept oct nov dec usw str std mio ud uds ecc enz руб мин",
    )
}

/// Endings that make `name.ending` an address, and not two sentences.
pub fn is_domain(word: &str) -> bool {
    is_among(
        word,
        "com Com COM net org edu gov co uk de fr nl io au nz ca eu html htm pdf jpg doc xls",
    )
}

const NEGATED: &str = "do does did is are was were has have had could would should ca wo ai need";

/// How many characters at the end of `word` are a word of their own, as in "do|n't".
pub fn clitic_length(word: &str) -> Option<usize> {
    let marked = ["n't", "'s", "'m", "'d", "'re", "'ve", "'ll"];
    if let Some(end) = marked.iter().find(|end| word.len() > end.len() && word.ends_with(**end)) {
        return Some(end.len());
    }
    match word {
        "cannot" => Some(3),
        "im" | "thats" | "theres" | "whats" => Some(1),
        "ive" | "weve" | "youre" | "theyre" | "youll" | "theyve" | "youve" => Some(2),
        _ => word.strip_suffix("nt").filter(|stem| is_among(stem, NEGATED)).map(|_| 2),
    }
}

/// The two words meant where an export put a space for the apostrophe, as in "didn t".
pub fn rejoin<'a>(first: &'a str, second: &str) -> Option<(&'a str, &'static str)> {
    let pronoun = || is_among(first, "i we you they he she it that there who");
    match second {
        "t" => first.strip_suffix('n').filter(|stem| is_among(stem, NEGATED)).map(|s| (s, "n't")),
        "s" if first.ends_with(char::is_alphabetic) => Some((first, "'s")),
        "m" if first == "i" => Some((first, "'m")),
        "d" if pronoun() => Some((first, "'d")),
        "re" if pronoun() => Some((first, "'re")),
        "ve" if pronoun() => Some((first, "'ve")),
        "ll" if pronoun() => Some((first, "'ll")),
        _ => None,
    }
}
